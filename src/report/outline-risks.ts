// What needs a look, the riskiest first.
import { groupBy } from '../base/group.ts';
import { formatCount, listWords, shorten } from '../base/text.ts';
import { isStranding } from '../changes/conclude.ts';
import type { Changes, Edit, SkillChange } from '../schemas/changes.ts';
import { bothValues, describeKey, LONGEST_SHOWN } from './changed-values.ts';
import { itemsOf, type OutlineItem, placeOf, type Style } from './outline.ts';

/** `reason` is what the verdict calls it. */
export type Risk = OutlineItem & { reason: string };

const ADJECTIVES = { added: 'New', removed: 'Removed', modified: 'Changed', renamed: 'Moved' };

const shown = (text = '', { literal }: Style) => literal(shorten(text, LONGEST_SHOWN));
const subjectOf = ({ subject }: Edit, style: Style) => shown(subject, style);
const keyOf = (edit: Edit, style: Style) =>
  describeKey(edit, style) + (edit.subject ? `, for ${shown(edit.subject, style)}` : '');

/** `value` says what one edit does. Without it, the edit is about a whole file, and the title says all. */
interface Wording {
  /** By default, the kind of action. */
  reason?: string;
  title(edit: Edit, s: string, style: Style): string;
  value?(edit: Edit, style: Style): string;
  /** Its values are short enough for one line. */
  isInline?: true;
}

// biome-ignore format: a table
const WORDINGS: Partial<Record<Edit['kind'], Wording>> = {
  download: { reason: 'code from the network', title: (_, s) => `New command${s} to fetch code`, value: subjectOf },
  action: {
    title: ({ status, subject }, s) => `${ADJECTIVES[status]} ${subject}${s}`,
    value: ({ before, after }, style) => (before && after ? bothValues(before, after, style) : shown(after ?? before, style)),
  },
  'hidden-text': { reason: 'hidden text', title: () => 'Text that the rendered page does not show', value: subjectOf },
  network: { reason: 'commands', title: (_, s) => `New command${s} with an address`, value: subjectOf },
  tools: { reason: 'tools', title: () => 'More tools', value: describeTools },
  reached: { title: ({ status, subject, after }, s, style) => `${ADJECTIVES[status]} file${s} behind the ${subject} ${shown(after, style)}` },
  host: { reason: 'hosts', title: (_, s) => `New host${s}`, value: subjectOf, isInline: true },
  command: { reason: 'commands', title: (_, s) => `New command${s}`, value: subjectOf },
  program: { reason: 'scripts', title: ({ status }, s) => `${ADJECTIVES[status]} script${s}` },
  code: { reason: 'code in instructions', title: () => 'New or changed code', value: subjectOf },
  variable: { reason: 'variables', title: () => 'Newly read from the environment', value: subjectOf, isInline: true },
  stranded: { reason: 'stranded users', title: () => 'Users are stranded', value: describeStranded },
  'unknown-key': { reason: 'unknown keys', title: (_, s) => `Key${s} that skillquay does not know`, value: keyOf },
  key: { reason: 'settings', title: (_, s) => `Setting${s}`, value: keyOf },
  unresolved: { reason: 'gaps', title: () => 'Any file of the plugin may run unasked', value: ({ subject = '' }, { prose }) => `it ${prose(subject)}` },
  gap: { reason: 'gaps', title: () => 'Gap', value: ({ subject = '' }, { prose }) => `it ${prose(subject)}` },
  unread: { reason: 'files that were not read', title: ({ status, subject }, s) => `${ADJECTIVES[status]} file${s} (${subject})` },
};

function describeTools(edit: Edit, style: Style): string {
  const { key, before, after, subject } = edit;
  if (!key) return shown(subject, style);
  if (key !== 'tools' || (after && subject !== 'every tool'))
    return (before ? `it gains ${shown(subject, style)}. ` : '') + describeKey(edit, style);
  return before
    ? `it loses its limit ${shown(`tools: ${before}`, style)}, and gets every tool`
    : `it has no ${style.literal(key)}, so it gets every tool`;
}

function describeStranded({ key, subject, before, after }: Edit, style: Style): string {
  const { literal } = style;
  if (key)
    return `the marketplace ${shown(before, style)} is now ${shown(after, style)}, and they installed from the old name`;
  if (!subject) return 'the marketplace is gone';
  const remedy = literal(`"renames": ${JSON.stringify({ [subject]: after ?? null })}`);
  return `${literal(subject)} ${after ? `is now ${literal(after)}` : 'is gone'}, and will fail to load for them. Add ${remedy} to the marketplace`;
}

/** `most` limits each list. */
export function outlineRisks(changes: Changes, style: Style, most: number): Risk[] {
  const all = changes.edits.filter(({ needsReview }) => needsReview);
  // A host that stands in a line above is not said again.
  const lines = all.flatMap(({ kind, subject = '', after = subject }) =>
    /^(?:download|action|network)$/.test(kind)
      ? after
          .slice(0, LONGEST_SHOWN - 1)
          .toLowerCase()
          .split(/[^\w.-]+/)
      : [],
  );
  const said = new Set(lines);
  const edits = all.filter(({ kind, subject = '' }) => kind !== 'host' || !said.has(subject));
  // A command that many files gain is said for the first.
  const alike = [
    ...groupBy(edits, (edit) => (/^(?:download|network|command)$/.test(edit.kind) ? edit.subject : edit)).values(),
  ];
  const groups = groupBy(
    alike.flatMap(([first, ...others]) => (first ? { ...first, others } : [])),
    (edit) => {
      const { title, value, isInline } = WORDINGS[edit.kind] ?? {};
      return `${title?.(edit, '', style)}\n${(isInline && (edit.skill ?? edit.plugin)) || (value ? edit.file : '')}`;
    },
  );
  const risks = [...groups.values()].flatMap((group) => describeGroup(group, style, most));
  return [...risks, ...otherRisks(changes, style)];
}

function describeGroup(group: (Edit & { others: Edit[] })[], style: Style, most: number): Risk | [] {
  const [first] = group;
  const wording = first && WORDINGS[first.kind];
  if (!first || !wording) return [];
  const { reason = `${first.subject}s`, value, isInline } = wording;
  const title = wording.title(first, group.length > 1 ? 's' : '', style);
  const places = (edits: Edit[], limit: number) =>
    listWords(
      edits.map((edit) => placeOf(edit, style)),
      limit,
    );
  if (!value) return { reason, text: `${title}: ${places(group, most)}` };
  const describe = (edit: (typeof group)[number]) => {
    const entry =
      edit.file.endsWith('marketplace.json') && edit.plugin ? `, in the entry ${style.literal(edit.plugin)}` : '';
    return (
      value(edit, style) + entry + (edit.others.length > 0 ? `, and the same in ${places(edit.others, most / 3)}` : '')
    );
  };
  if (group.length === 1) return { reason, text: `${title} in ${placeOf(first, style)}: ${describe(first)}` };
  const isOneFile = group.every(({ file }) => file === first.file);
  const head = `${title} in ${isOneFile ? placeOf({ file: first.file }, style) : style.literal(first.skill ?? first.plugin ?? '')}:`;
  // Plain commands and code are many, and come last.
  const limit = first.kind === 'command' || first.kind === 'code' ? most : 5 * most;
  if (isInline)
    return {
      reason,
      text: `${head} ${listWords(
        group.map((edit) => style.link(describe(edit), edit)),
        limit,
      )}`,
    };
  const details = group
    .slice(0, limit)
    .map((edit) => `${edit.line ? `${style.link(`Line ${edit.line}`, edit)}: ` : ''}${describe(edit)}`);
  return {
    reason,
    text: head,
    details: itemsOf([...details, group.length > limit && `and ${formatCount(group.length - limit)} more`]),
  };
}

function otherRisks({ skills, suppressions, weakened }: Changes, style: Style): Risk[] {
  const { name, literal, prose } = style;
  const shared = groupBy(
    skills.flatMap(({ shared: files = [], ...skill }) => files.map((file) => ({ file, skill }))),
    ({ file }) => file,
  );
  return [
    ...weakened.map(({ setting, before, after, skills: scope }) => {
      if (setting === 'hidden')
        return { reason: 'what is published', text: `No longer hidden: ${listWords((scope ?? []).map(name), 50)}` };
      const where = scope ? ` for ${listWords(scope.map(name))}` : '';
      return {
        reason: 'weaker checks',
        text: `The config changes ${literal(setting)} from ${literal(before)} to ${literal(after)}${where}`,
      };
    }),
    ...suppressions.map(({ rule, reason, ...place }) => ({
      reason: 'weaker checks',
      text: `${placeOf(place, style)} silences ${literal(rule)}: ${prose(reason) || 'no reason given'}`,
    })),
    ...[...shared].map(([file, uses]) => ({
      reason: 'what is published',
      text: `${literal(file)} is newly published, in ${listWords(uses.map(({ skill }) => name(skill.name)))}`,
    })),
    ...skills.flatMap((skill) =>
      describeLosses(skill, isStranding, style).map((text) => ({
        reason: 'stranded users',
        text: `${name(skill.name)}: ${text}`,
      })),
    ),
  ];
}

export function describeLosses(
  { clientsLost }: SkillChange,
  isWanted: (loss: SkillChange['clientsLost'][number]) => boolean,
  { literal, prose }: Style,
): string[] {
  const alike = groupBy(clientsLost.filter(isWanted), ({ client: _, ...verdict }) => JSON.stringify(verdict));
  return [...alike.values()].map((group) => {
    const { status, reasons = [], ignored = [] } = group[0] ?? {};
    const s = group.length === 1 ? 's' : '';
    const partly = ignored.length > 0 ? `ignore${s} ${listWords(ignored.map(literal))}` : `get${s} only a part of it`;
    const clients = listWords(
      group.map(({ client }) => literal(client)),
      group.length,
    );
    return [
      `${clients} ${status === 'refused' ? `no longer accept${s} the skill` : partly}`,
      ...reasons.map(prose),
    ].join('. ');
  });
}
