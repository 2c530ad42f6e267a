// What changed in one skill, or in a plugin's own files.
import { posix } from 'node:path';
import type { Analysis } from '../analysis/analysis.ts';
import { factsOf } from '../analysis/capabilities.ts';
import { roleOf } from '../analysis/roles.ts';
import { sourceAt, sourceOf } from '../analysis/source.ts';
import { SKILL_FILE } from '../base/constants.ts';
import { groupBy } from '../base/group.ts';
import { codesOf, invisibleRunsOf } from '../check/rules/security/invisible-runs.ts';
import { parseJsonFile, topOf } from '../plugin/json-file.ts';
import { frontmatterOf, parsePrompt, yamlFaultOf } from '../plugin/prompt.ts';
import type { Edit } from '../schemas/changes.ts';
import { pathInRepository } from '../skill/skill.ts';
import { SkillFile } from '../skill/skill-file.ts';
import { actionEdits } from './action-edits.ts';
import { mayHoldCode, type Purpose, purposesOf } from './file-meanings.ts';
import { type KeyChange, keyChanges, keyEdit, statusOf, withoutActions } from './key-edits.ts';
import { describes, gainedTools, meaningInFrontmatter, meaningInJson } from './key-meanings.ts';
import { knownIn, mentionEdit, textEdits, unknownAmong } from './text-edits.ts';

/** A file, with its earlier self if that had the same purpose. */
interface FilePair {
  before: SkillFile | undefined;
  after: SkillFile | undefined;
  purpose: Purpose;
  /** The file that stood there, whatever it was for. */
  replaced?: SkillFile | undefined;
}

const READ_BY_AGENT: Purpose[] = ['prompt', 'agent', 'text', 'data'];
const WHY_UNREAD: Partial<Record<Purpose, string>> = {
  dependencies: 'dependencies',
  settings: 'settings that skillquay does not know',
  unknown: 'a kind of file that skillquay does not read',
};
/** Past this, the keys of a file of settings tell a reader no more than its name. */
const MOST_KEYS = 10;

/** A plugin that is one skill has no files of its own. */
const filesOf = (side: Analysis | undefined) =>
  !side || (side.owner.kind === 'plugin' && side.owner.extent === 'skill') ? [] : side.owner.files;

function changedFiles(was: Analysis | undefined, now: Analysis): FilePair[] {
  const withPurposes = (side: Analysis | undefined) =>
    side ? filesOf(side).map((file) => ({ file, purpose: purposesOf(side)(file) })) : [];
  const gone = new Map(withPurposes(was).map((each) => [each.file.path, each]));
  const pairs = withPurposes(now).map(({ file: after, purpose }): FilePair => {
    const old = gone.get(after.path);
    gone.delete(after.path);
    const isAlike = old?.purpose === purpose || (old && /^(?:test|doc)$/.test(purpose));
    return { before: isAlike ? old?.file : undefined, after, purpose, replaced: old?.file };
  });
  const byContent = groupBy(gone.values(), ({ file, purpose }) => `${purpose} ${file.digest}`);
  for (const pair of pairs.filter(({ replaced }) => !replaced)) {
    pair.before = byContent.get(`${pair.purpose} ${pair.after?.digest}`)?.shift()?.file;
    gone.delete(pair.before?.path ?? '');
  }
  const stamp = (file: SkillFile | undefined) => file && `${file.path} ${file.digest} ${file.executable}`;
  return [
    ...pairs.filter(({ before, after }) => stamp(before) !== stamp(after)),
    ...[...gone.values()].map(({ file, purpose }) => ({ before: file, after: undefined, purpose })),
  ];
}

/** Paths are from the folder that is checked. `isNew` takes such a path, and says whether the change brings it. */
export async function ownerEdits(
  was: Analysis | undefined,
  now: Analysis,
  isNew = (_path: string) => false,
): Promise<Edit[]> {
  const { owner } = now;
  const pairs = changedFiles(was, now);
  const changed = new Set(pairs.map(({ after }) => after?.path));
  const texts = (side: Analysis, files = filesOf(side)) =>
    files.filter((file) => READ_BY_AGENT.includes(purposesOf(side)(file))).flatMap((file) => sourceOf(file) ?? []);
  const known = await knownIn(was && pairs.some(({ purpose }) => READ_BY_AGENT.includes(purpose)) ? texts(was) : []);
  const edits = [
    ...actionEdits(was?.actions ?? [], now.actions, ({ file, offset }, isGone) => ({
      file,
      line: isGone ? undefined : sourceAt(owner, file)?.lines.lineAt(offset).number,
    })),
    ...codeEdits(was, now),
  ];
  for (const { value, kind } of was ? factsOf(was) : []) if (kind === 'hosts') known.hosts.add(value);
  for (const { kind, subject = '' } of edits) if (kind === 'host') known.hosts.add(subject);
  const touched = new Set(pairs.flatMap(({ before, after }) => [before?.path, after?.path]));
  /** A program that stays the same does something else once a file that it loads comes or goes. */
  const isLoaded = (path: string) =>
    [...(was?.references ?? []), ...now.references].some(
      ({ from, files }) =>
        from.language && roleOf(from.file) !== 'test' && !touched.has(from.file) && files.includes(path),
    );
  for (const pair of pairs) {
    const [before, after] = [pair.before, pair.after].map((file) => file && sourceOf(file));
    const keys = keyEdits(pair, was, now, (path) => isNew(posix.join(owner.path, path).replace(/\/$/, '')));
    const found = [
      ...((pair.after && keys) ?? []),
      ...(after && READ_BY_AGENT.includes(pair.purpose) ? await textEdits(before, after, known) : []),
    ];
    const isData = pair.after && /^(?:text|data)$/.test(pair.purpose) && pair.before?.digest !== pair.after.digest;
    const whole = fileEdit(pair, keys, isLoaded);
    if (isData && (await mayHoldCode(pair.after as SkillFile, now)))
      Object.assign(whole, { kind: 'unread', needsReview: true, subject: 'data that may hold code' });
    // All that a new file says of itself would be a long list.
    edits.push(...found.filter(({ needsReview }) => needsReview || pair.before), whole);
  }
  const isRead = (file: string) => pairs.some(({ after, purpose }) => after?.path === file && purpose !== 'test');
  edits.push(...invisibleEdits(was, now).filter(({ file }) => isRead(file)));
  for (const [file, [gap]] of groupBy(now.gaps, ({ file }) => file)) {
    const source = sourceAt(owner, file);
    if (gap && changed.has(file) && !edits.some((edit) => edit.kind === 'unread' && edit.file === file))
      edits.push({
        kind: 'gap',
        status: 'modified',
        needsReview: true,
        file,
        line: source?.lines.lineAt(gap.offset).number,
        subject: gap.detail,
      });
  }
  const told = new Set(edits.flatMap(({ kind, file }) => (kind === 'file' ? [] : file)));
  const news = edits.filter(({ kind, status, file }) => kind !== 'file' || status !== 'modified' || !told.has(file));
  const whose = owner.kind === 'plugin' ? { plugin: owner.name } : { skill: owner.path };
  // A copy, since a slice of a string would keep the whole file in memory.
  return structuredClone(news.map((edit) => ({ ...edit, ...whose, file: pathInRepository(owner, edit.file) })));
}

function fileEdit(
  { before, after, purpose, replaced }: FilePair,
  keys: Edit[] | undefined,
  isLoaded: (path: string) => boolean,
): Edit {
  const isMoved = before && after && before.path !== after.path;
  const status: Edit['status'] = isMoved ? 'renamed' : statusOf({ before: before ?? replaced, after });
  const common = { status, file: (after ?? before)?.path ?? '', before: isMoved ? before.path : undefined };
  if (purpose === 'test' || purpose === 'doc') return { ...common, kind: purpose, needsReview: false };
  // What is in bin/ is on the PATH, under its name.
  const runs =
    (after && (!isMoved || after.path.startsWith('bin/'))) ||
    [before, after].some((file) => purpose === 'program' && file && isLoaded(file.path));
  if (purpose === 'program' && runs) return { ...common, kind: 'program', needsReview: true };
  // Settings that are gone may have been a limit.
  if (!after && (keys ? keys.some(({ needsReview }) => needsReview) : purpose === 'settings'))
    return { ...common, kind: 'unread', needsReview: true, subject: 'settings that no longer apply' };
  const subject = after && (purpose !== 'settings' || !keys) ? WHY_UNREAD[purpose] : undefined;
  return { ...common, kind: subject ? 'unread' : 'file', needsReview: subject !== undefined, subject };
}

/** What its programs and actions newly fetch, contact and read. */
function codeEdits(was: Analysis | undefined, now: Analysis): Edit[] {
  const found = (side: Analysis | undefined) =>
    side
      ? [
          ...factsOf(side).flatMap(({ kind, isInTest, ...fact }) =>
            !isInTest && (kind === 'hosts' || kind === 'env')
              ? { ...fact, kind: kind === 'env' ? ('variable' as const) : ('host' as const) }
              : [],
          ),
          ...side.code
            .filter(({ action, reach, file }) => !action && (reach !== 'unreached' || roleOf(file) !== 'test'))
            .flatMap(({ file, program: { packages, unseen } }) => {
              const lineAt = (offset: number) =>
                Object.values(sourceAt(side.owner, file)?.around(offset) ?? {})
                  .join('')
                  .trim();
              const mentions = [
                ...packages,
                ...unseen
                  .filter(({ kind }) => kind === 'download')
                  .map(({ offset }) => ({ value: lineAt(offset), offset })),
              ];
              return mentions.map((mention) => ({ ...mention, file, kind: 'download' as const }));
            }),
        ]
      : [];
  return unknownAmong(found(now), new Set(found(was).map(({ value }) => value))).flatMap((each) => {
    const source = sourceAt(now.owner, each.file);
    return source ? { ...mentionEdit(each.kind, source, each), file: each.file } : [];
  });
}

function invisibleEdits(was: Analysis | undefined, now: Analysis): Edit[] {
  const had = groupBy(was ? invisibleRunsOf(was.owner) : [], ({ text }) => text);
  return invisibleRunsOf(now.owner)
    .filter(({ text }) => !had.get(text)?.pop())
    .map(({ source, start: offset, text, decoded }) => {
      const codes = codesOf(text.slice(0, 20)).map((code) => `<U+${code.toString(16).toUpperCase()}>`);
      return mentionEdit('hidden-text', source, { value: decoded ?? codes.join(''), offset });
    });
}

/** A file of YAML is read as frontmatter is. */
const asFrontmatter = ({ path, bytes }: SkillFile) =>
  new SkillFile(path, Buffer.concat([Buffer.from('---\n'), bytes, Buffer.from('\n---\n')]));

/** Undefined if the file has no keys that could be compared. One that is gone has lost them all. */
function keyEdits(
  { before, purpose, after: present }: FilePair,
  was: Analysis | undefined,
  now: Analysis,
  isNew: (path: string) => boolean,
): Edit[] | undefined {
  const after = present ?? (before && new SkillFile(before.path, Buffer.from('{}')));
  const isPrompt = present && (purpose === 'prompt' || purpose === 'agent');
  const isYaml = purpose === 'settings' && /\.ya?ml$/.test(after?.path ?? '');
  const isText = purpose === 'text' && after && Boolean(sourceOf(after)?.bodyStart);
  const isJson =
    purpose === 'manifest' || purpose === 'config' || (purpose === 'settings' && after?.path.endsWith('.json'));
  if (!after || !(isPrompt || isText || isYaml || isJson)) return undefined;
  // Only the first document would be read.
  if (isYaml && [before, after].some((file) => /^(?:---|\.\.\.)/m.test(file?.text ?? ''))) return undefined;
  const read = (file: SkillFile) =>
    topOf(isJson ? parseJsonFile(file) : frontmatterOf(isYaml ? asFrontmatter(file) : file));
  const [old, place] = [before && read(before), read(after)];
  const { path: file } = after;
  const lostFence = file === SKILL_FILE && before && sourceOf(before)?.bodyStart && !sourceOf(after)?.bodyStart;
  const fault = isJson
    ? !place.json.items && place.json.fault
    : (lostFence || yamlFaultOf(parsePrompt(place.json.file.bytes))) && Object.keys(place.value).length === 0;
  if (fault && !isText) {
    const isGap = now.gaps.some((gap) => gap.file === file);
    return isGap
      ? []
      : [
          {
            kind: 'gap',
            status: 'modified',
            needsReview: true,
            file,
            subject: 'does not parse, so its keys are not known',
          },
        ];
  }
  const changes = keyChanges(withoutActions(old, was?.actions ?? []), withoutActions(place, now.actions));
  if (purpose === 'settings') {
    const edits = changes.map((change) =>
      keyEdit(change, file, isYaml ? undefined : place, describes(change) ? 'calm' : 'unknown'),
    );
    const isWhole = isJson && !place.json.items && !old?.json.items && !old?.json.fault;
    return edits.length > MOST_KEYS || (edits.length === 0 && !isWhole) ? undefined : edits;
  }
  if (isText) return changes.map((change) => keyEdit(change, file, place, 'calm'));
  if (!isPrompt) return changes.map((change) => keyEdit(change, file, place, meaningInJson(change, isNew)));
  const isUnlimited = purpose === 'agent' && !before && place.value.tools === undefined;
  const unlimited: KeyChange[] = isUnlimited ? [{ at: ['tools'], before: undefined, after: undefined }] : [];
  const edits = [...unlimited, ...changes].map((change): Edit => {
    const gained = gainedTools(change, !before);
    if (!gained?.length) return keyEdit(change, file, place, gained ? 'calm' : meaningInFrontmatter(change));
    return { ...keyEdit(change, file, place, 'power'), kind: 'tools', subject: gained.join(', ') };
  });
  const [had, has] = [before, after].map((each) => each && sourceOf(each)?.text.slice(0, sourceOf(each)?.bodyStart));
  const document = parsePrompt(after.bytes);
  if (had === has || !(yamlFaultOf(document) || document.faults.some(({ kind }) => kind === 'duplicate-key')))
    return edits;
  const subject = 'has frontmatter that is not valid YAML, so a client may read other keys';
  return [...edits, { kind: 'gap', status: 'modified', needsReview: true, file, subject }];
}
