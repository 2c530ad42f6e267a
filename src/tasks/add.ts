import { message, option, UserError } from '../base/errors.ts';
import { groupBy } from '../base/group.ts';
import { resolveSource } from '../install/catalogs.ts';
import { type Destination, openProject } from '../install/destination.ts';
import { type Arrival, type InstallOptions, inTransaction } from '../install/install-skill.ts';
import type { InstallResult } from '../install/result.ts';
import { withSource } from '../install/sources/open-source.ts';
import { locateOnSkillsSh } from '../install/sources/skills-sh.ts';
import type { Source } from '../install/sources/source.ts';
import {
  leftBehindNotes,
  listedSkills,
  type OpenedSource,
  pickPlugin,
  pickSkill,
  pluginNotes,
  requireSkills,
  type SourceSkill,
  sharingNotes,
  withLicense,
} from '../install/sources/source-skills.ts';

export interface AddOptions extends Pick<InstallOptions, 'dir' | 'force' | 'fix'> {
  /** Which skill, by its name, id or path, where there are several. */
  skill?: string | undefined;
  signal?: AbortSignal | undefined;
}

export interface AddSkillsOptions extends Omit<AddOptions, 'skill'> {
  /** Each by its name, id or path. */
  skills?: readonly string[] | undefined;
  /** Also the skills of these plugins. */
  plugins?: readonly string[] | undefined;
  /** Every skill that the source lists. */
  all?: boolean | undefined;
}

/** Adds one skill, as `addSkills` does. */
export async function add(
  destination: Destination,
  from: Source | string,
  { skill, ...options }: AddOptions = {},
): Promise<InstallResult> {
  const [result] = await addSkills(destination, from, { ...options, skills: skill === undefined ? [] : [skill] });
  return result as InstallResult;
}

/**
 * Adds skills from a source, or from text that names one. Nothing is written unless all are accepted. Throws a
 * RefusedError when the skills cannot be taken from it, and another UserError when it cannot be read.
 */
export async function addSkills(
  destination: Destination,
  from: Source | string,
  options: AddSkillsOptions = {},
): Promise<InstallResult[]> {
  const { skills = [], plugins = [], all, signal, dir, force, fix } = options;
  if (all && skills.length + plugins.length > 0) {
    const other = option(skills.length > 0 ? 'skill' : 'plugin');
    throw new UserError(
      'invalid_option',
      message`${option('all')} cannot be used with ${other}`,
      'Leave out one of them.',
    );
  }
  const { limits } = await openProject(destination);
  const given = typeof from === 'string' ? await resolveSource(destination, from) : from;
  const arrivals: (Arrival & Pick<SourceSkill, 'sharesFiles'> & { notes: string[] })[] = [];
  for (const { source, names } of await requestsTo(given, options)) {
    await withSource(source, limits, signal, async (opened) => {
      for (const skill of new Set(pickSkills(opened, { all, plugins, skills: names }))) {
        const notes = [...(skill.deprecated ? [`It is deprecated: ${skill.deprecated}`] : []), ...pluginNotes(skill)];
        for (const path of skill.absentSubmodules ?? [])
          notes.push(
            `This skill is incomplete: its folder ${path} is a git submodule, and was not fetched. To get all of it, run "git clone --recurse-submodules" on its source, and add it from that folder with --force.`,
          );
        // Once for each plugin, below the last of its skills.
        for (const plugin of new Set(plugins))
          if (pickPlugin(opened, plugin).at(-1) === skill) notes.push(...(await leftBehindNotes(skill, plugin)));
        arrivals.push({
          ...withLicense(skill, await skill.readFiles()),
          dir,
          force,
          fix,
          origin: skill.origin,
          localUrl: opened.localUrl,
          fallbackName: skill.name,
          notes,
          sharesFiles: skill.sharesFiles,
        });
      }
    });
  }
  signal?.throwIfAborted();
  const results = await inTransaction(destination, ({ installAll }) => installAll(arrivals));
  return results.map((result, index) => {
    const arrival = arrivals[index];
    if (!arrival || result.status !== 'accepted') return result;
    return { ...result, notes: [...arrival.notes, ...sharingNotes(arrival, result.findings), ...result.notes] };
  });
}

/** Each source to fetch, and the skills to take from it. skills.sh only lists skills, which may be in several repositories. */
async function requestsTo(given: Source, { skills = [], plugins = [], all, signal }: AddSkillsOptions) {
  const namedBy = (source: Source) => ('skill' in source && source.skill !== undefined ? [source.skill] : []);
  if (given.kind !== 'skills.sh' || all || plugins.length > 0)
    return [{ source: given, names: skills.length + plugins.length > 0 ? skills : namedBy(given) }];
  const located = await Promise.all(
    (skills.length > 0 ? skills : [undefined]).map((name) => locateOnSkillsSh(name, signal)),
  );
  const groups = groupBy(located, (source) => JSON.stringify({ ...source, skill: undefined }));
  return [...groups.values()].map((group) => ({ source: group[0] as Source, names: group.flatMap(namedBy) }));
}

function pickSkills(opened: OpenedSource, { skills = [], plugins = [], all }: AddSkillsOptions): SourceSkill[] {
  requireSkills(opened);
  if (all) return listedSkills(opened);
  if (skills.length + plugins.length === 0) return [pickSkill(opened, undefined)];
  return [...plugins.flatMap((name) => pickPlugin(opened, name)), ...skills.map((name) => pickSkill(opened, name))];
}
