import { digestOf, hexOf } from '../base/digest.ts';
import { plural } from '../base/text.ts';
import { VENDOR_OF, VENDORS } from '../plugin/vendors.ts';
import type { Changes } from '../schemas/changes.ts';
import type { IndexEntry, PluginEntry, SkillIndex } from '../schemas/skill-index.ts';
import {
  claudePluginCommands,
  downloadCommand,
  geminiCommand,
  ghCommand,
  gitSource,
  type HostedRepository,
  marketplaceCommands,
  skillsCliCommand,
} from './install-commands.ts';
import { fitSections } from './markdown-sections.ts';
import { code, link } from './markdown-text.ts';
import { countChanges } from './outline-changes.ts';
import { changeSections } from './render-changes.ts';
import { countContents } from './terminal-text.ts';

/** GitHub takes 125,000 characters. */
const ROOM = { bytes: 120_000, whereIsTheRest: '`index.json` describes every skill.' };

export interface ReleaseFacts {
  tag: string;
  repository: HostedRepository;
  index: SkillIndex;
  assetNames: string[];
  /** Since the previous release. Without one, every skill counts as added. */
  changes: Changes;
  previousTag: string | undefined;
  siteUrl: string | undefined;
}

export function renderReleaseNotes(facts: ReleaseFacts): string {
  const { changes, previousTag, index, siteUrl } = facts;
  const { urgent, rest } = changeSections(changes, {}, previousTag ? 'New and changed capabilities' : 'Capabilities');
  const head = [
    `This release has ${countContents(index.skills.length, index.plugins?.length)}.`,
    index.externalPlugins && `It lists ${plural(index.externalPlugins.length, 'plugin')} from other repositories.`,
    previousTag ? `Since ${code(previousTag)}: ${countChanges(changes)}.` : '',
    siteUrl ? `${link('Browse the portal', new URL(siteUrl).href)}.` : '',
  ];
  // In a first release every capability is new, and its reader has yet to learn what the skills are.
  const capabilities = { title: 'Capabilities', folded: true, items: urgent.flatMap(({ items }) => items) };
  const sections = previousTag ? [...urgent, ...rest] : [...rest, capabilities];
  const installation = [...installSkill(facts), ...installPlugin(facts)].filter(Boolean).join('\n\n');
  return fitSections(head.filter(Boolean).join(' '), sections, installation, ROOM);
}

const shellBlock = (text: string) => `\`\`\`sh\n${text}\n\`\`\``;

/** A block of commands for each client that can install the skill from this release. */
function routesOf({ tag, repository, assetNames }: ReleaseFacts, skill: IndexEntry): string[] {
  const accepts = (client: string) => skill.clients[client]?.status !== 'refused';
  const gh = ghCommand(repository, skill, tag).command;
  const add = accepts('skills-cli') && skillsCliCommand(repository, skill).command;
  return [
    gh && `# GitHub CLI\n${gh}`,
    accepts('gemini') &&
      assetNames.includes(skill.url) &&
      `# Gemini CLI\n${downloadCommand(repository, tag, skill.url)}\n${geminiCommand(skill)}`,
    add && `# Codex, Cursor and others, from the default branch\n${add}`,
  ].flatMap((route) => route || []);
}

/** The example is a skill that works alone and has the most routes, and among those one that changed. */
function installSkill(facts: ReleaseFacts): (string | false)[] {
  const changed = new Set(facts.changes.skills.map(({ path }) => path));
  const skills = facts.index.skills
    .filter(({ needsPlugin }) => !needsPlugin)
    .map((skill) => ({ skill, routes: routesOf(facts, skill), isChanged: changed.has(skill.path) }))
    .sort((a, b) => b.routes.length - a.routes.length || Number(b.isChanged) - Number(a.isChanged));
  if (!skills[0]?.routes.length) return [];
  const { skill: example, routes } = skills[0];
  const isAlike = skills.every(({ skill: { name }, routes: own }) => {
    const renamed = { ...example, name, id: name, url: `${name}.skill`, path: example.path.replace(/[^/]+$/, name) };
    return routesOf(facts, renamed).join() === own.join();
  });
  const whereElse = facts.siteUrl
    ? 'Each has its own in the portal.'
    : "`index.json` has each skill's path and package.";
  return [
    '### Install',
    skills.length > 1 &&
      (isAlike
        ? `For another skill, put its name in place of ${code(example.name)}.`
        : `These commands install ${code(example.id)}. They differ for other skills. ${whereElse}`),
    shellBlock(routes.join('\n\n')),
    facts.assetNames.includes(`${example.id}.zip`) &&
      `For claude.ai, download ${code(`${example.id}.zip`)} below and upload it as it is.`,
    skills.length < facts.index.skills.length && 'Some skills work only as a part of their plugin.',
  ];
}

/** From the repository's marketplace, which is how people get updates. */
function marketplaceRoutesOf(repository: HostedRepository, { installIds, clients }: PluginEntry): string[] {
  return (['claude-code', 'codex', 'copilot'] as const).flatMap((client) => {
    const [id, vendor] = [installIds?.[client], VENDOR_OF[client]];
    if (!id || clients?.[client]?.status === 'refused') return [];
    const commands = marketplaceCommands(vendor, gitSource(repository), id);
    return [`# ${VENDORS[vendor].title}, from the default branch`, ...commands].join('\n');
  });
}

function installPlugin({ tag, repository, index: { plugins = [] }, assetNames, siteUrl }: ReleaseFacts) {
  if (plugins.length === 0) return [];
  const heading = '### Install a plugin';
  const offered = plugins
    .map((plugin) => ({
      plugin,
      routes: marketplaceRoutesOf(repository, plugin),
      isAttached: assetNames.includes(plugin.url),
      forClaude: claudePluginCommands(plugin),
    }))
    .filter(({ routes, isAttached }) => isAttached || routes.length > 0);
  const [example] = offered.sort((a, b) => b.routes.length - a.routes.length || +!a.forClaude - +!b.forClaude);
  if (!example)
    return [heading, `The plugins are not attached here. Get them from the ${siteUrl ? 'portal' : 'repository'}.`];
  const { plugin, routes, isAttached, forClaude } = example;
  const fromPackage = [
    forClaude ? '# Claude Code, from this release' : '# Download it, then unpack it where your agent looks for plugins',
    downloadCommand(repository, tag, plugin.url),
    ...(forClaude ?? []),
  ];
  return [
    heading,
    offered.length > 1 &&
      `For another ${forClaude ? 'Claude Code ' : ''}plugin, put its name in place of ${code(plugin.name)}.`,
    shellBlock([...routes, ...(isAttached ? [fromPackage.join('\n')] : [])].join('\n\n')),
  ];
}

const SEALED = /<!-- skillquay (\w+) -->\r?\n(.*?)\r?\n<!-- \/skillquay -->/s;

/** GitHub's editor saves with CRLF, which is no edit. */
const sealOf = (notes: string) => hexOf(digestOf(notes.replaceAll('\r\n', '\n'))).slice(0, 12);

/**
 * The body for a draft. Notes of ours from an earlier build may describe a skill that has since been hidden, so they
 * are replaced, unless someone has edited them. Whatever else the body says is kept.
 */
export function withNotes(body: string | null | undefined, notes: string): string {
  const sealed = `<!-- skillquay ${sealOf(notes)} -->\n${notes}\n<!-- /skillquay -->`;
  if (!body?.trim()) return sealed;
  return body.replace(SEALED, (earlier, seal, text) => (seal === sealOf(text) ? sealed : earlier));
}
