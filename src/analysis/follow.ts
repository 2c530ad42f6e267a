// Follows what runs from file to file. Whatever a command runs, sources or imports is a program, whatever its name.
import { posix } from 'node:path';
import { LRUCache } from 'lru-cache';
import { isWithin, parentOf, relativeTo } from '../base/paths.ts';
import { shorten } from '../base/text.ts';
import { itemsOf, objectsOf, parseJsonFile, topOf } from '../plugin/json-file.ts';
import type { Plugin } from '../plugin/plugin.ts';
import type { Skill } from '../skill/skill.ts';
import { SkillFile } from '../skill/skill-file.ts';
import type { Action } from './actions.ts';
import { hostsInData } from './data-files.ts';
import { type Location, Locator, leadsOut, type Surroundings } from './locate.ts';
import { languageOf } from './programs/language.ts';
import {
  addProgram,
  emptyProgram,
  type Language,
  madeAtRunTime,
  type Program,
  placeIn,
  type Use,
} from './programs/program.ts';
import { readProgram } from './programs/read-program.ts';
import { INSTALL_SCRIPTS, nodePaths } from './programs/resolvers.ts';
import { ANY_MARK, SELF } from './programs/values.ts';
import { roleOf } from './roles.ts';
import { otherFilesOf, type Source, sourceOf } from './source.ts';

/** A program, an action's commands, or a command in a text. */
export interface Code {
  /** From its owner. */
  file: string;
  program: Program;
  /** `unreached`: no command leads here, though the instructions may name the file. */
  reach: 'unasked' | 'instructed' | 'unreached';
  /** For a whole file that is a program. */
  language?: Language | undefined;
  action?: Action | undefined;
}

export interface Reference extends Use, Location {
  from: Code;
}

/** One that `isLocal` rests on a file that only this machine has, so it is not published. */
export type Gap = Program['gaps'][number] & { file: string; isUnasked: boolean; isLocal?: true };

/** A file with more is a list of links. It is left as a gap, unless it is read unasked. */
const MOST_HOSTS_IN_SETTINGS = 10;
const SYSTEM_PATH =
  /^(?:\/(?:usr|s?bin|opt\/homebrew|dev|etc|System|Applications)\/|[a-z]:.(?:Windows|Program Files))/i;

/** Skills copy scripts from each other, and a plugin's files are loaded more than once. */
const programs = new LRUCache<string, Promise<Program>>({ maxSize: 8 * 1024 * 1024 });

export function programOf({ file, text, path }: Source, language: Language): Promise<Program> {
  const ending = posix.extname(path);
  const key = `${file.digest} ${language} ${ending}`;
  const program = programs.get(key) ?? readProgram(text, language, { ending });
  programs.set(key, program, { size: text.length + 1000 });
  return program;
}

/** Without any scripts to run, its folder is started as a program. */
async function readPackage({ file, text }: Source, scripts: string[]): Promise<Program> {
  const [program, top] = [emptyProgram(), topOf(parseJsonFile(file))];
  for (const { at, value } of objectsOf(top, 'scripts').flatMap((all) =>
    scripts.flatMap((name) => itemsOf(all, name)),
  )) {
    const read = await readProgram(String(value), 'shell', { folder: `${SELF}/..` });
    addProgram(program, read, placeIn(text, top.json.offsetOf(at) ?? 0, String(value)));
  }
  const { main = 'index.js', bin = [] } = top.value;
  for (const written of scripts.length > 0
    ? []
    : [main, ...(bin instanceof Object ? Object.values(bin) : [bin])].map(String))
    program.uses.push({
      how: 'run',
      paths: nodePaths(`${SELF}/../${written}`),
      language: 'javascript',
      written,
      offset: 0,
      isOptional: true,
    });
  if (top.json.fault) program.gaps.push({ reason: 'syntax', detail: top.json.fault.message, offset: 0 });
  return program;
}

export class Follower {
  readonly code: Code[] = [];
  readonly references: Reference[] = [];
  readonly gaps: Gap[] = [];
  readonly locator: Locator;
  readonly #owner: Skill | Plugin;
  readonly #around: Surroundings;
  readonly #own: Map<string, SkillFile>;
  /** Each file, with each way in which it was read. */
  readonly #seen = new Set<string>();

  constructor(owner: Skill | Plugin, around: Surroundings) {
    this.#owner = owner;
    this.#around = around;
    this.#own = new Map(owner.files.map((file) => [file.path, file]));
    this.locator = new Locator(owner, around);
  }

  /** Adds this code, and all that it leads to. A file keeps the reach with which it is first found. */
  async add(first: Code[]) {
    const queue = [...first];
    for (const from of queue) {
      this.code.push(from);
      const isUnasked = from.reach === 'unasked';
      for (const { value } of isUnasked ? from.program.commands : [])
        for (const word of value.match(/(?<= ["']?)[\w-][\w./-]*/g) ?? []) this.locator.words.add(word);
      for (const reference of this.#referencesOf(from)) {
        this.references.push(reference);
        const { status, how, files, written, offset } = reference;
        if (status === 'made' && (how !== 'read' || (files.length > 0 && reference.base !== 'unknown')))
          this.gaps.push({ ...madeAtRunTime(`${how}s a path`, written, offset), file: from.file, isUnasked });
        const unread = () => {
          const detail = `${how}s ${shorten(written, 100)}, which is not in the ${this.#owner.kind} and was not read`;
          return { detail, offset, file: from.file, isUnasked };
        };
        if (this.#isOutside(reference)) this.gaps.push({ reason: isUnasked ? 'run-time' : 'left-out', ...unread() });
        if (this.#isIgnored(reference)) this.gaps.push({ reason: 'left-out', ...unread(), isLocal: true });
        for (const path of files) queue.push(...(await this.#open(path, reference)));
      }
    }
  }

  /** A file of the owner's that says by itself that it is a program. */
  async addProgram(source: Source) {
    const { path: file, language } = source;
    if (language && this.#isNew(file, language))
      await this.add([{ file, language, reach: 'unreached', program: await programOf(source, language) }]);
  }

  /** A script of the user's that runs unasked, or any that the repository has and the package has not. */
  #isOutside(reference: Reference): boolean {
    const { how, language, base, status, target, scripts, from } = reference;
    const [path = ''] = reference.paths;
    const isScript =
      how === 'run' ||
      (from.action && status === 'outside') ||
      (how === 'import' && (language === 'shell' || base !== 'folder'));
    const isUnasked = from.reach === 'unasked';
    const isAway = status === 'outside' || status === 'elsewhere' || (base === 'unknown' && !isUnasked);
    if (!isScript || !isAway || reference.files.length > 0 || from.reach === 'unreached') return false;
    if (/^[./]+$/.test(target) || SYSTEM_PATH.test(path) || scripts === INSTALL_SCRIPTS) return false;
    // A module may be a library, and an agent that is told to run make or npm does so in the user's project.
    const isTried = reference.isOptional && base === 'folder';
    if (isUnasked && !(isTried && language === 'python')) return true;
    if (isTried && (scripts?.length || language === 'other')) return false;
    const { kindAt, pathFromRoot } = this.#around;
    const fromRoot = `${relativeTo(pathFromRoot(this.#owner.path), '')}/${path.replace(ANY_MARK, '')}`;
    const kinds = [...reference.tried, ...(/folder|project|unknown/.test(base) ? [fromRoot] : [])].map((at) =>
      kindAt(posix.join(this.#owner.path, at)),
    );
    return kinds.includes('file') || (base === 'self' && kinds.includes('folder'));
  }

  /** A script that is on this machine, and that git ignores. A plugin takes an ignored folder for none of its own. */
  #isIgnored({ how, status, base, tried, isOptional }: Reference): boolean {
    if (how === 'read' || (status !== 'missing' && (status !== 'elsewhere' || base !== 'folder'))) return false;
    return this.#owner.leftOut.some(
      ({ path, reason }) =>
        (reason === 'ignored' || reason === 'outside-skill') &&
        // Every command is looked for in bin/.
        tried.some((at) => (how === 'run' && isOptional ? at === path : isWithin(at, path))) &&
        !this.#around.kindAt(posix.join(this.#owner.path, path)),
    );
  }

  #isNew(...key: unknown[]) {
    return this.#seen.size < this.#seen.add(key.join('\n')).size;
  }

  #referencesOf(from: Code): Reference[] {
    const isProgram = from.language !== undefined || from.file.endsWith('package.json');
    const distinct = new Map(
      from.program.uses
        .map((use) => [`${use.how} ${use.paths[0]} ${use.scripts} ${use.isOptional} ${use.isDirect}`, use] as const)
        .reverse(),
    );
    // A folder that is read may be where imports are looked for.
    const uses = [...distinct.values()].sort(
      (a, b) => Number(b.how === 'read') - Number(a.how === 'read') || a.offset - b.offset,
    );
    const references = uses.map((use) => ({ ...use, ...this.locator.locate(use, from.file, isProgram), from }));
    // A folder counts whole, unless it is only a step on the way to the program or to a file.
    for (const reference of references.filter(({ how, status }) => how !== 'import' && status === 'folder')) {
      const { target } = reference;
      const isStep =
        /^[./]*$/.test(target) ||
        isWithin(parentOf(from.file), target) ||
        references.some((other) => other.target.startsWith(`${target}/`));
      if (!isStep) reference.files = [target, ...this.#own.keys()].filter((path) => isWithin(path, target));
    }
    return references.sort((a, b) => Number(a.how === 'read') - Number(b.how === 'read'));
  }

  #borrow(path: string): SkillFile | undefined {
    const others = otherFilesOf(this.#owner);
    const { path: folder, hidden } = this.#owner;
    const isLeftOut = this.#owner.kind === 'skill' && !leadsOut(path);
    const found =
      others.has(path) || isLeftOut ? undefined : this.#around.borrow(posix.join(folder, path), folder, hidden);
    if (found) others.set(path, new SkillFile(path, found.bytes, found.executable));
    return isLeftOut ? undefined : others.get(path);
  }

  async #open(path: string, reference: Reference): Promise<Code[]> {
    const { from, status, scripts, target } = reference;
    const { reach } = from;
    const isUnasked = reach === 'unasked';
    // Of the files that a pattern fits, only those that could be programs are taken for one.
    const isRun = reference.how !== 'read' && (path === target || !posix.extname(path));
    const isOwn = this.#own.has(path);
    // Its own skill or plugin reads another's file, unless only this command shows that it is a program.
    if ((status === 'folder' && path === target) || (!isOwn && !isUnasked && (!isRun || languageOf(path, ''))))
      return [];
    const file = this.#own.get(path) ?? this.#borrow(path);
    const source = file && sourceOf(file);
    const gap = (reason: Gap['reason'], detail: string, place: Pick<Gap, 'file' | 'offset'>) =>
      this.gaps.push({ reason, detail, ...place, isUnasked });
    if (!file && (isRun || isUnasked))
      gap('left-out', `${reference.how}s ${path}, which is left out of the package and was not read`, {
        file: from.file,
        offset: reference.offset,
      });
    const startedAs = isRun && !/\.(?:json|node|wasm|so|pyd)$/.test(path) ? reference.language : undefined;
    const isShell = isRun ? reference.how === 'run' || !posix.extname(path) : file?.executable && !posix.extname(path);
    const language =
      source && (languageOf(path, source.text, startedAs) ?? (isShell && !scripts ? 'shell' : undefined));
    if (!file || !this.#isNew(path, language ?? (isRun && scripts) ?? isRun)) return [];
    if (source && language) {
      if (source.text.includes('\0'))
        gap('encoding', 'has bytes that are not text, so it may not have been read as it runs', {
          file: path,
          offset: 0,
        });
      return [{ file: path, language, reach, program: await programOf(source, language) }];
    }
    if (!source && (isRun || (file.executable && !posix.extname(path))))
      gap('encoding', 'is run, and is not text', { file: path, offset: 0 });
    if (source && isRun && scripts && path.endsWith('package.json'))
      return [{ file: path, reach, program: await readPackage(source, scripts) }];
    // An address may stand in the data of a program as well as in its code.
    const isSure = isUnasked
      ? reference.base !== 'unknown'
      : status === 'file' && from.language && roleOf(from.file) !== 'test';
    const hosts = source && !source.isMarkdown && isSure ? hostsInData(source) : [];
    const isList = !isUnasked && new Set(hosts.map(({ value }) => value)).size > MOST_HOSTS_IN_SETTINGS;
    return hosts.length > 0 && !isList ? [{ file: path, reach, program: { ...emptyProgram(), hosts } }] : [];
  }
}
