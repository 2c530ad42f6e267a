// Where a path that a program uses leads.
import { posix } from 'node:path';
import { isWithin, joinAndTidy, parentOf, relativeTo, upwardFrom } from '../base/paths.ts';
import type { Plugin } from '../plugin/plugin.ts';
import type { Skill } from '../skill/skill.ts';
import type { Use } from './programs/program.ts';
import { ANY_MARK, ANY_UNKNOWN, PLUGIN, PROJECT, SELF, SKILL } from './programs/values.ts';

/** What the analysis may ask about the repository. Paths are from the folder that is checked. */
export interface Surroundings {
  pathFromRoot(path: string): string;
  /** What is at a path, if it is packable. */
  kindAt(path: string): 'file' | 'folder' | undefined;
  /** A file outside a skill or plugin, unless the config keeps it from the one in the folder `viewer`. */
  borrow(path: string, viewer: string, isHidden: boolean): { bytes: Buffer; executable: boolean } | undefined;
}

export interface Location {
  /** What the path starts from. `folder` is wherever the command is started. */
  base: 'self' | 'plugin' | 'skill' | 'project' | 'machine' | 'folder' | 'unknown';
  /** From the skill or plugin. Of a path that leads nowhere, the likeliest meaning. */
  target: string;
  /** `made` is a path that is only known at run time. `elsewhere` is the user's own file, or a library. */
  status: 'file' | 'folder' | 'missing' | 'outside' | 'made' | 'elsewhere';
  /** The files that it leads to, or may. */
  files: string[];
  /** Every place where it was looked for. */
  tried: string[];
}

const BASES: Record<string, Location['base']> = {
  [SELF]: 'self',
  [PLUGIN]: 'plugin',
  [SKILL]: 'skill',
  [PROJECT]: 'project',
};
/** An install or a build makes these, or the user does. */
export const MADE_LATER = /(?:^|\/)(?:node_modules|\.?venv|site-packages|\.env[\w.]*)(?:\/|$)/;

export const leadsOut = (path: string) => path === '..' || path.startsWith('../');

export class Locator {
  /** The folder of its plugin, from the owner. A skill with none is its own plugin. */
  readonly root: string;
  /** The folders that programs name, where Python may look for modules. */
  readonly #searched = new Set<string>();
  /** The plain words that commands pass on. A launcher often gets the name of its script so. */
  readonly words = new Set<string>();
  readonly #owner: Skill | Plugin;
  readonly #own: Map<string, 'file' | 'folder'>;
  readonly #kindAt: Surroundings['kindAt'];
  /** From the root of the repository. */
  readonly #home: string;
  readonly #plugin: string;

  constructor(owner: Skill | Plugin, { kindAt, pathFromRoot }: Surroundings) {
    this.#home = pathFromRoot(owner.path);
    this.#plugin = owner.kind === 'skill' && owner.plugin ? pathFromRoot(owner.plugin.path) : this.#home;
    this.root = relativeTo(this.#home, this.#plugin);
    this.#owner = owner;
    this.#kindAt = kindAt;
    this.#own = new Map(
      owner.sizes.flatMap(({ path }) =>
        upwardFrom(path).map((at) => [at || '.', at === path ? 'file' : 'folder'] as const),
      ),
    );
  }

  /** Takes a path from the owner, and gives it in its shortest form if it stays inside the plugin. */
  #inPlugin(path: string): string | undefined {
    if (!leadsOut(path)) return path;
    if (this.root === '.') return undefined;
    const at = joinAndTidy(this.#home, path).replace(/^\.$/, '');
    return !leadsOut(at) && isWithin(at, this.#plugin) ? relativeTo(this.#home, at) : undefined;
  }

  #kindOf(target: string, looksAround: boolean) {
    const isOwnFolder = this.#owner.kind === 'skill' && !leadsOut(target);
    if (isOwnFolder && this.#owner.leftOut.length === 0) return this.#own.get(target);
    return this.#own.get(target) ?? (looksAround ? this.#kindAt(joinAndTidy(this.#owner.path, target)) : undefined);
  }

  /** `file` holds the code, and is the program itself unless that is a command in a text. */
  locate({ paths, how, language }: Use, file: string, isProgram: boolean): Location {
    const [first = ''] = paths;
    const mark = first[0] ?? '';
    const isLost = mark === SKILL && this.#owner.kind !== 'skill';
    const base =
      isLost || ANY_UNKNOWN.test(mark)
        ? 'unknown'
        : (BASES[mark] ?? (/^(?:[/~]|[a-z]:)/i.test(first) ? 'machine' : 'folder'));
    const near = [parentOf(file), '.', this.root];
    const starts = {
      self: [file],
      // For the hooks of a skill, Claude Code sets the plugin's variable to the skill's folder.
      plugin: isProgram || this.root === '.' ? [this.root] : [this.root, '.'],
      skill: ['.'],
      project: [this.root],
      machine: [],
      unknown: near,
      folder:
        language === 'python' && how === 'import'
          ? [...upwardFrom(parentOf(file)), ...near, ...this.#searched]
          : isProgram
            ? near
            : ['.', ...near],
    }[base];
    const folders = [...new Set(starts)];
    const candidates: string[] = [];
    for (const path of paths) {
      const rest = path.replaceAll('\\', '/').replace(base === 'unknown' ? /^[^/]*(?=\/)/ : /^[\uFDD0-\uFDD3]/, '.');
      for (const folder of folders) candidates.push(joinAndTidy(folder || '.', rest) || '.');
    }
    const [target = first] = candidates;
    // A guess at what is read takes none of the repository's files, which may be private.
    const looksAround = base !== 'unknown' || how !== 'read';
    const found = (status: Location['status'], at: string, files: string[] = []) => ({
      base,
      target: at,
      status,
      files,
      tried: candidates,
    });
    if (base === 'unknown' && !/\/[^\uFDD5-\uFDD7]*\w/.test(first)) return found('made', target);
    if (ANY_MARK.test(target) && base !== 'project' && base !== 'machine')
      return found('made', target, this.#matching(candidates, how));
    let folder: string | undefined;
    for (const path of base === 'project' ? [] : candidates) {
      const at = this.#inPlugin(path);
      const kind = at === undefined ? undefined : this.#kindOf(at, looksAround);
      if (at !== undefined && kind === 'file') return found(base === 'unknown' ? 'made' : 'file', at, [at]);
      if (kind === 'folder') folder ??= at;
    }
    if (folder !== undefined && base !== 'unknown') {
      if (how === 'read') this.#searched.add(folder);
      return found('folder', folder);
    }
    // As in ~/.claude/skills/notes/run, or in a project's own skill.
    const inner = first.split(`/${posix.basename(this.#home)}/`)[1] ?? '';
    const files = this.#own.get(inner) === 'file' ? [inner] : [];
    if (base === 'unknown' || (MADE_LATER.test(target) && base !== 'project' && base !== 'machine'))
      return found('made', target, files);
    const isOwn = base === 'self' || base === 'plugin' || base === 'skill';
    return found(!isOwn ? 'elsewhere' : this.#inPlugin(target) === undefined ? 'outside' : 'missing', target, files);
  }

  /** Its own files that fit a path with unknown parts, and any other that a command's word completes. */
  #matching(candidates: string[], how: Use['how']): string[] {
    const [pattern = ''] = candidates;
    const pieces = pattern.split(/[\uFDD0-\uFDD7]+/);
    const fits = (path: string) => path.startsWith(pieces[0] ?? '') && path.endsWith(pieces.at(-1) ?? '');
    const completed =
      how === 'read'
        ? []
        : [...this.words].flatMap((word) => candidates.map((each) => each.replace(/[\uFDD0-\uFDD7]+/g, word)));
    return [
      ...this.#owner.sizes.map(({ path }) => path).filter(fits),
      ...completed.filter((path) => this.#inPlugin(path) === path && this.#kindOf(path, true) === 'file'),
    ];
  }
}
