import { posix } from 'node:path';
import { ANTHROPIC_MARKETPLACES } from '../../../plugin/names.ts';
import {
  didYouMean,
  exampleListing,
  Lines,
  type Problem,
  type Rule,
  type RuleContext,
  textAt,
  topOf,
  VENDORS,
} from './kit.ts';

const COMMAND =
  /(?:(?<![\w/])\/|\b(?:claude|codex|copilot) )plugins? (?:marketplace add (?<source>[\w./:@-]{1,200})|(?:install|add) (?<plugin>\w[\w.-]{0,99})@(?<market>[\w./-]{0,99}\w))(?![\w<{[*-])/g;
const STAND_IN =
  /^(?:(?:your|my|some|example|new)\b|(?:plugin|skill|category|bundle|pack)?[-_]?name$|plugin$|x+$|[A-Z_-]+$)|[-_]name$/;
/** Clients come with these. */
const WELL_KNOWN = [...ANTHROPIC_MARKETPLACES, 'awesome-copilot', 'copilot-plugins', 'openai-curated'];

const repositoryOf = (address: unknown) =>
  /^(?:.*github\.com[/:])?([\w-]+\/[\w.-]+?)(?:\.git)?(?:[/#].*)?$/.exec(String(address))?.[1]?.toLowerCase();

function* faultsIn(text: string, { plugins, marketplaces }: RuleContext): Iterable<Problem> {
  const commands = [...text.matchAll(COMMAND)];
  const declarers = plugins.flatMap(({ manifests, entries }) => [...manifests, ...entries]);
  const repositories = declarers.flatMap(({ value }) => repositoryOf(value.repository) ?? []);
  const names = marketplaces.flatMap(({ json }) => textAt(topOf(json), 'name') ?? []);
  const offered = marketplaces.flatMap(({ entries }) => entries.flatMap(({ name }) => name ?? []));
  let added: string | undefined;
  for (const { groups: { source, plugin = '', market = '' } = {}, index: offset } of commands) {
    if (source) added = repositoryOf(source);
    // A plugin that was copied in still names the repository that it came from.
    const isOurs = repositories.filter((each) => each === added).length > repositories.length / 2;
    if (source && isOurs && marketplaces.length === 0) {
      const message = `This adds ${source} as a marketplace, but the repository has no ${VENDORS.claude.marketplace}`;
      yield { offset, subject: source, message, help: 'Run "skillquay sync", which writes one.' };
    }
    if (source || names.length === 0 || STAND_IN.test(plugin) || STAND_IN.test(market)) continue;
    const subject = `${plugin}@${market}`;
    if (names.includes(market)) {
      if (offered.includes(plugin) || marketplaces.some(({ json }) => json.fault)) continue;
      const help = didYouMean(plugin, offered) ?? 'Name one of its entries, or add one.';
      yield {
        offset,
        subject,
        message: `This installs ${subject}, but that marketplace has no plugin ${plugin}`,
        help,
      };
    } else if (names.includes(plugin) && offered.includes(market)) {
      yield {
        offset,
        subject,
        message: `${subject} has the marketplace before the plugin`,
        help: `Write ${market}@${plugin}`,
      };
    } else if (offered.includes(plugin) && !WELL_KNOWN.includes(market)) {
      // The same plugin may also be in someone else's marketplace.
      const mayBeOthers =
        repositories.length > 0
          ? added !== undefined && !isOurs
          : commands.some(({ groups }) => names.includes(groups?.market ?? ''));
      if (mayBeOthers && !market.includes('/')) continue;
      const message = `This installs from the marketplace ${market}, but the one here is named ${names[0]}`;
      yield { offset, subject: market, message, help: `Write ${plugin}@${names[0]}` };
    }
  }
}

const installing = (id: string) => ({ ...exampleListing(), 'README.md': `Run \`/plugin install ${id}\`.\n` });

export const installCommand: Rule = {
  id: 'plugin/install-command',
  severity: 'warning',
  local: true,
  summary: 'A README installs from a marketplace, or installs a plugin, that is not there',
  why: 'The first command that a new user types fails. The word after @ is the "name" in marketplace.json, and not that of the repository. The README at the top and those of the plugins are read.',
  example: { before: installing('office@office-tools'), after: installing('office@team') },
  *checkAll(_skills, context) {
    const { plugins, marketplaces, readText, root } = context;
    // Below the root, the marketplace may be out of sight.
    if (plugins.length + marketplaces.length === 0 || (root !== '.' && marketplaces.length === 0)) return;
    for (const folder of new Set(['.', ...plugins.map(({ path }) => path)])) {
      const file = posix.join(folder, 'README.md');
      const text = readText(file) ?? '';
      const [lines, seen] = [new Lines(text), new Set<unknown>()];
      for (const { offset = 0, subject, message, help } of faultsIn(text, context)) {
        if (seen.size < seen.add(subject).size)
          yield { place: { file, ...lines.positionAt(offset) }, subject, message, help };
      }
    }
  },
};
