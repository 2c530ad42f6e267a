// What a skill, a plugin or a marketplace runs, and what could not be read. Rules, capabilities, the packer and the
// review all ask this.
import { posix } from 'node:path';
import { compareText, shorten } from '../base/text.ts';
import { type Components, componentsOf, placesOf } from '../plugin/components.ts';
import type { JsonObject } from '../plugin/json-file.ts';
import { type Checkable, fileOf, type Plugin, type PluginOutline } from '../plugin/plugin.ts';
import type { Skill } from '../skill/skill.ts';
import { type Action, actionsOf, asPlugin, type Declarer } from './actions.ts';
import { type Code, Follower, type Gap, programOf, type Reference } from './follow.ts';
import { instructionsIn } from './instructions.ts';
import { MADE_LATER, type Surroundings } from './locate.ts';
import { languageOfEnding } from './programs/language.ts';
import { readAction } from './read-action.ts';
import { isRead } from './referrers.ts';
import { roleOf } from './roles.ts';
import { type Source, sourceAt, sourcesOf } from './source.ts';
import { unreadFiles } from './unread-files.ts';

export type { Action, Code, Gap, Reference };

export interface Analysis {
  owner: Checkable;
  /** What declares its components. */
  declarer: Declarer;
  /** The maps of its hooks and servers. */
  maps: Components['maps'];
  actions: Action[];
  code: Code[];
  references: Reference[];
  /** Only of what runs, or may. */
  gaps: Gap[];
}

export interface AnalysisContext extends Surroundings {
  plugins: PluginOutline[];
}

const known = new WeakMap<Checkable, Promise<Analysis>>();

/** For a skill that has no repository around it. */
const ALONE: AnalysisContext = {
  plugins: [],
  pathFromRoot: (path) => path,
  kindAt: () => undefined,
  borrow: () => undefined,
};

export function analyse(owner: Checkable, context = ALONE): Promise<Analysis> {
  if (!known.has(owner)) known.set(owner, analyseAnew(owner, context));
  return known.get(owner) as Promise<Analysis>;
}

/** A marketplace has the entries that no plugin of the repository has. */
function declarerOf(owner: Checkable, context: AnalysisContext): Declarer {
  if (owner.kind !== 'marketplace') return owner.kind === 'skill' ? asPlugin(owner) : owner;
  const covered = new Set(context.plugins.flatMap(({ entries }) => entries));
  return { path: owner.path, files: [], manifests: [], entries: owner.entries.filter((entry) => !covered.has(entry)) };
}

async function analyseAnew(owner: Checkable, context: AnalysisContext): Promise<Analysis> {
  const declarer = declarerOf(owner, context);
  // A skill with a manifest has all of its files. Its plugin has only what an entry adds.
  const ofSkill = owner.kind === 'plugin' && owner.extent === 'skill' ? { ...owner, entries: [] } : undefined;
  const placeOf = ({ json, at }: JsonObject) => `${json.file.path} ${at.join('.')}`;
  const skillHas = new Set(
    ofSkill && [
      ...componentsOf(ofSkill).maps.map(placeOf),
      ...actionsOf(ofSkill).map(({ file, offset }) => `${file} ${offset}`),
    ],
  );
  const maps = componentsOf(declarer).maps.filter((map) => !skillHas.has(placeOf(map)));
  const actions = actionsOf(declarer).filter(({ file, offset }) => !skillHas.has(`${file} ${offset}`));
  const sources = ofSkill ? [] : [...sourcesOf(owner).values()];
  // All are started at once, so that the second thread has work.
  for (const source of sources) if (source.language) void programOf(source, source.language).catch(() => {});
  const started: Code[] = [];
  for (const action of actions)
    started.push({
      file: action.file,
      reach: 'unasked',
      action,
      program: await readAction(action, sourceAt(owner, action.file)?.text ?? ''),
    });
  const followed =
    owner.kind === 'marketplace'
      ? { code: started, references: [], gaps: [] }
      : await follow(owner, started, sources, context);

  const { code, references } = followed;
  const isPicked = owner.kind === 'plugin' && owner.extent === 'components';
  const gaps = [
    ...followed.gaps,
    ...(isPicked ? references.flatMap(wholeRepository) : []),
    ...(owner.kind === 'marketplace' || ofSkill ? [] : unreadFiles(owner, componentsOf(declarer).configs, followed)),
    ...(ofSkill ? [] : unreadSettings(owner, declarer, context)),
    ...code.flatMap(({ file, program, reach, language }) =>
      reach === 'unasked' || (language && (reach === 'instructed' || mayRun(owner, file, program.gaps.length)))
        ? program.gaps.map((gap) => ({ ...gap, file, isUnasked: reach === 'unasked' }))
        : [],
    ),
  ];
  // Any program may run what its user gives it. It matters where nobody is asked, or where the packer must know.
  const shown = gaps.filter(
    ({ reason, isUnasked, detail }) => reason !== 'run-time' || isUnasked || (isPicked && detail.includes('a path')),
  );
  const distinct = new Map(shown.reverse().map((gap) => [`${gap.file} ${gap.offset} ${gap.reason}`, gap]));
  return {
    owner,
    declarer,
    maps,
    actions,
    code,
    references,
    gaps: [...distinct.values()].sort((a, b) => compareText(a.file, b.file) || a.offset - b.offset),
  };
}

/** Of a plugin at the root, only the files that are named are read. */
function wholeRepository({ from, how, target, status, written, offset }: Reference): Gap[] {
  const isSettings = how === 'read' && status === 'file' && !/\.(?:md|txt)$/.test(target) && !languageOfEnding(target);
  if (!from.action || !(isSettings || (status === 'folder' && target === '.'))) return [];
  const detail = `starts a program that may load more of the repository than was read: ${shorten(written, 100)}`;
  return [{ file: from.file, offset, reason: 'run-time', detail, isUnasked: true }];
}

const mayRun = (owner: Checkable, file: string, gaps: number) =>
  gaps > 0 && /program|data/.test(roleOf(file)) && !/^references?\//.test(file) && isRead(owner, file);

async function follow(owner: Skill | Plugin, started: Code[], sources: Source[], context: AnalysisContext) {
  const follower = new Follower(owner, context);
  await follower.add(started);
  const texts = sources.filter(
    ({ language, path }) => !language && /instructions|data|settings|template/.test(roleOf(path)),
  );
  await follower.add(texts.flatMap(instructionsIn(owner, follower.locator.root, started)));
  for (const source of sources) await follower.addProgram(source);
  return follower;
}

/** A file of settings that cannot be read may start anything. */
function* unreadSettings(owner: Checkable, declarer: Declarer, { kindAt }: AnalysisContext): Iterable<Gap> {
  const tops = [...componentsOf(declarer).configs, ...declarer.manifests.map(({ json }) => json)];
  for (const json of owner.kind === 'marketplace' ? [owner.json] : tops) {
    const detail = `${json.fault?.message}, so what it starts is not known`;
    if (json.fault && !json.items)
      yield {
        file: fileOf(declarer, { json, at: [], value: {} }),
        offset: json.fault.offset ?? 0,
        reason: 'syntax',
        detail,
        isUnasked: true,
      };
  }
  if (owner.kind === 'marketplace' || owner.leftOut.length === 0) return;
  const leftOut = { offset: 0, reason: 'left-out', isUnasked: true } as const;
  for (const kind of ['hooks', 'mcpServers', 'lspServers', 'monitors'] as const) {
    for (const file of placesOf(declarer, kind))
      if (!owner.files.some(({ path }) => path === file) && kindAt(posix.join(owner.path, file)) === 'file')
        yield { ...leftOut, file, detail: 'is left out of the package, so what it starts is not known' };
  }
  for (const { path: file, tracked } of actionsOf(declarer).length > 0 ? owner.leftOut : [])
    if (tracked && MADE_LATER.test(file) && !file.includes('.env'))
      yield { ...leftOut, file, detail: 'is in git and is never read, though what runs may load it' };
}

/** The files that these lead to, at any depth. */
export function filesReachedFrom(start: (code: Code) => boolean, { references }: Analysis): Set<string> {
  const reached = new Set<string>();
  for (let size = -1; size < reached.size; ) {
    size = reached.size;
    for (const { from, files } of references)
      if (start(from) || (!from.action && reached.has(from.file))) for (const file of files) reached.add(file);
  }
  return reached;
}
