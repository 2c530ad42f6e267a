// The one resolver: where a path that a skill names leads, once the skill is installed.
import path from 'node:path';
import { decodePath } from '../../base/decode.ts';
import { groupBy } from '../../base/group.ts';
import { once } from '../../base/once.ts';
import { isWithin, joinAndTidy } from '../../base/paths.ts';
import type { Plugin } from '../../plugin/plugin.ts';
import type { Skill } from '../../skill/skill.ts';
import { foldersAbove } from '../referrers.ts';
import { type Link, type NamedPath, useOf } from './named-paths.ts';

export type Owner = Skill | Plugin;

/** A skill or a plugin. */
type Package = Pick<Skill, 'name' | 'sizes' | 'leftOut'> & { folderName?: string | undefined };

/** How a path gets to the skill's folder: by a placeholder, a shell variable, a plugin's root, or the folder's name. */
export interface Lead {
  kind: 'placeholder' | 'variable' | 'plugin' | 'folder';
  /** With its last slash. */
  text: string;
}

/** A reference to something that the package does not hold, or that it may reach only on some machines. */
export interface StrayLink extends NamedPath {
  isLink: boolean;
  /** Relative to the skill. */
  target: string;
  /** The destination, as it should be written, if only its letter case or its slashes are wrong. */
  respelt: string | undefined;
  lead: Lead | undefined;
  /** The package has the target, and only the lead is in doubt. */
  exists: boolean;
  /** Why it may not be meant as a file of the skill. */
  doubt?: string | undefined;
}

const FOLDER_WORD =
  '(?:(?:this|claude|codex|current)[_-])?(?:skill[_-]?(?:base[_-]?)?(?:dir|directory|root|path|folder|home))';
const LEADS: [Lead['kind'], RegExp][] = [
  ['placeholder', /^\$\{?CLAUDE_SKILL_DIR\}?"?\//],
  ['variable', new RegExp(`^\\$\\{?${FOLDER_WORD}\\}?"?/`, 'i')],
  [
    'placeholder',
    new RegExp(`^(?:\\{\\{?|<)(?:base_?dir|${FOLDER_WORD}|(?:path-to-)?(?:this-)?skill)(?:\\}\\}?|>)"?/`, 'i'),
  ],
];
export const PLUGIN_ROOT = /^\$\{?(?:CLAUDE|CURSOR|COPILOT|CODEX)_PLUGIN_ROOT\}?"?\//;
const PATTERN = /[{}<>[\]$*|…"'`]|\.\.\.|(?:^|\/)(?:path\/to|(?:abs|absolute|full)[/-]path)\b/;
const STAND_IN = /(?:^|[/_-])(?:your|my|foo|xxx+|nnn+|yyyy|(?:file|script)[_-]?name)[/._-]/;
export const PLACEHOLDER = new RegExp(`${PATTERN.source}|${STAND_IN.source}`, 'i');
const LINE_NUMBER = /:\d+(?:-\d+)?$/;

/** Every file and folder of the package, in the form that links are compared in. */
export const pathsOf = once(({ sizes }: Package): ReadonlySet<string> => {
  return new Set(['.', ...sizes.flatMap(({ path: file }) => [file.normalize(), ...foldersAbove(file.normalize())])]);
});

const pathsByLowerCase = once(
  (skill: Package) => new Map([...pathsOf(skill)].map((each) => [each.toLowerCase(), each])),
);

function leadOf(skill: Package, written: string): Lead | undefined {
  for (const [kind, pattern] of /^[${<]/.test(written) ? LEADS : []) {
    const text = pattern.exec(written)?.[0];
    if (text) return { kind, text };
  }
  if (written.startsWith('../')) return undefined;
  // A variable such as $PDF_SKILL_DIR may be for another skill, so only a file of this one tells.
  const variable = /^\$\{?\w*SKILL\w*\}?"?\//.exec(written)?.[0];
  if (variable && pathsOf(skill).has(written.slice(variable.length))) return { kind: 'variable', text: variable };
  const slashed = `/${written.replaceAll('\\', '/')}`;
  const pluginRoot = PLUGIN_ROOT.exec(written)?.[0];
  for (const name of new Set([skill.folderName ?? skill.name, skill.name])) {
    const at = slashed.lastIndexOf(`/${name}/`);
    const text = written.slice(0, at + name.length + 1);
    // A skill named docs may well speak of a project's docs/, so the name alone is not enough.
    const isLead = /skills\/(?:[\w.-]+\/){0,2}$/.test(slashed.slice(0, at + 1));
    if (at !== -1 && (isLead || pathsOf(skill).has(slashed.slice(text.length + 1))))
      return { kind: pluginRoot ? 'plugin' : 'folder', text };
  }
  return pluginRoot ? { kind: 'plugin', text: pluginRoot } : undefined;
}

/** The link as it should be written, given the real path that it means from the folder `base`. */
function respell(written: string, lead: Lead | undefined, base: string, real: string): string {
  const start = lead?.text ?? (/^\.[/\\]/.test(written) ? './' : '');
  const relative = path.posix.relative(`/${base}`, `/${real}`);
  const tail = LINE_NUMBER.exec(written)?.[0] ?? (/[/\\]$/.test(written) && relative ? '/' : '');
  return start + relative.replace(/[ ()%#?<>]/g, (character) => `%${character.charCodeAt(0).toString(16)}`) + tail;
}

/** With `isOwnLink`, a link into one of the skill's folders, a name such as your-first-app.md is a real one. */
function looksLikePath(typed: string, isOwnLink: boolean): boolean {
  const isAddress = /^[\w.-]+\.(?:com|org|net|io|dev|ai)(?:\/|$)/.test(typed);
  const isFile = /\/|\.[a-z]\w{0,9}$|^(?:licen[cs]e|copying|makefile|dockerfile)$/i.test(typed);
  return isFile && !isAddress && !(isOwnLink ? PATTERN : PLACEHOLDER).test(typed);
}

/** What the skill's folder has at a path, or around it, and the package has not. */
export const leftOutAt = ({ leftOut }: Pick<Package, 'leftOut'>, target: string) =>
  leftOut.find(({ path: file }) => isWithin(target, file));

/** Another rule tells of an unsafe or unreadable file, and a skill at the root may link to the rest of its repository. */
function isAccountedFor(skill: Package, target: string): boolean {
  const reason = leftOutAt(skill, target)?.reason;
  return reason === 'unsafe-link' || reason === 'unreadable' || reason === 'outside-skill';
}

/** The folders that a path may start from, the likeliest first. */
function basesOf(skill: Package, { source, written }: Link, isLink: boolean): string[] {
  const own = path.posix.dirname(source.path);
  // Agents read paths from the skill's folder, and people from the file's own, so either will do.
  if (isLink) return [own, '.'];
  const first = written.startsWith('../') ? path.posix.join(own, written).split('/')[0] : undefined;
  const isFromFile = first !== undefined && (first === '..' || pathsOf(skill).has(first));
  return [...(isFromFile ? [own, '.'] : ['.', own]), ...foldersAbove(own)];
}

function resolve(skill: Package, written: string, bases: string[]) {
  // Without Markdown's escapes, and without a line number.
  const typed = decodePath(written.replace(/\\(?=[_()-])|(?<=&)amp;/g, '').replace(LINE_NUMBER, '')).normalize();
  const targets = bases.map((base) => {
    const joined = joinAndTidy(base, typed.replaceAll('\\', '/'));
    // A skill is installed in a folder of its name, so a link may go up and come back.
    const back = `../${skill.name}/`;
    return `${joined}/`.startsWith(back) ? joined.slice(back.length) || '.' : joined;
  });
  const found = targets.find((target) => pathsOf(skill).has(target));
  return { typed, bases, targets, found };
}

/** The file or folder of the package that a link leads to. */
export function resolvedPathOf(skill: Package, link: Link): string | undefined {
  const lead = leadOf(skill, link.written);
  const direct = resolve(skill, link.written, basesOf(skill, link, true)).found;
  return direct ?? (lead && resolve(skill, link.written.slice(lead.text.length), ['.']).found);
}

const toldUseOf = once(useOf);
/** It takes a parser to tell, and most paths are plainly not the skill's. One getter serves all, so they keep one shape. */
const USE_WHEN_ASKED = {
  enumerable: true,
  get(this: Link) {
    return toldUseOf(this);
  },
};

/** Undefined if the reference leads to a file of the package wherever that is installed, or is not meant as a path. */
export function strayOf(skill: Package, reference: Link & Partial<NamedPath>): StrayLink | undefined {
  const { source, start, use, meant } = reference;
  const written = meant ?? reference.written;
  const direct = resolve(skill, written, basesOf(skill, reference, use === 'link'));
  // A command for Windows has its backslashes on purpose.
  const isSound = ({ found, typed }: typeof direct) => found !== undefined && (use !== 'link' || !typed.includes('\\'));
  if (isSound(direct)) return undefined;

  const lead = leadOf(skill, written);
  const resolved = lead ? resolve(skill, written.slice(lead.text.length), ['.']) : direct;
  const { typed, bases, targets, found } = resolved;
  const target = found ?? targets[0] ?? '.';
  const stray = ({ respelt, exists = false }: Partial<StrayLink> = {}): StrayLink => {
    const link = {
      source,
      written: reference.written,
      start,
      meant,
      isLink: use === 'link',
      target,
      lead,
      respelt,
      exists,
    };
    return use ? Object.assign(link, { use }) : (Object.defineProperty(link, 'use', USE_WHEN_ASKED) as StrayLink);
  };
  if (isSound(resolved)) return !lead || lead.kind === 'placeholder' ? undefined : stray({ exists: true });
  for (const [index, each] of meant ? [] : targets.entries()) {
    const real = pathsByLowerCase(skill).get(each.toLowerCase());
    if (real !== undefined) return stray({ respelt: respell(written, lead, bases[index] ?? '.', real) });
  }
  const folder = path.posix.dirname(target);
  const isOwnLink = use === 'link' && folder !== '.' && pathsOf(skill).has(folder);
  const isPath = looksLikePath(lead ? `./${typed}` : typed, isOwnLink);
  return isPath && !isAccountedFor(skill, target) ? stray() : undefined;
}

/** The file of the package that a wrong path most likely means: the same without its ending, or in another folder. */
export function twinOf(skill: Package, target: string): string | undefined {
  const { byStem, byName } = filesByName(skill);
  const lower = target.toLowerCase();
  const twins = byStem.get(lower) ?? byName.get(path.posix.basename(lower)) ?? byStem.get(stemOf(lower));
  return twins?.length === 1 ? twins[0]?.path : undefined;
}

const stemOf = (file: string) => file.replace(/\.\w+$/, '');

export const filesByName = once(({ sizes }: Package) => ({
  byStem: groupBy(sizes, (file) => stemOf(file.path.toLowerCase())),
  byName: groupBy(sizes, (file) => path.posix.basename(file.path.toLowerCase())),
}));
