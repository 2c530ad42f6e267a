import { posix } from 'node:path';
import { SKILL_FILE } from '../base/constants.ts';
import type { PluginNeed } from '../skill/skill.ts';
import type { SkillFile } from '../skill/skill-file.ts';
import { pathsAroundIn } from './paths/named-paths.ts';
import { PLUGIN, SELF } from './programs/values.ts';
import { roleOf } from './roles.ts';
import { type Source, sourceOf } from './source.ts';

const AGENT = /(?:^agent:|subagent_type["'`]?\s{0,9}[=:]) {0,9}["'`]?([\w-]{1,99})(?![\w:-])/gm;

/** The plugin around a skill. Paths are relative to the plugin. */
export interface Enclosure {
  name: string;
  skillFolder: string;
  exists(path: string): boolean;
  /** Whether a path lies in any of its skills. */
  isInSkill(path: string): boolean;
}

/** Only what leads to something counts: a skill about writing plugins shows such paths and names too. */
export function findNeed(files: readonly SkillFile[], plugin: Enclosure): PluginNeed | undefined {
  const ordered = files.toSorted((a, b) => Number(b.path === SKILL_FILE) - Number(a.path === SKILL_FILE));
  for (const file of ordered) {
    const source = sourceOf(file);
    const isForAgents =
      (source?.isMarkdown || source?.language) &&
      !/people|test/.test(roleOf(file.path)) &&
      !/(?:^|\/)examples\//.test(file.path);
    for (const [offset, what] of source && isForAgents ? needsIn(source, plugin) : [])
      return { file: file.path, offset, what };
  }
  return undefined;
}

function* needsIn(source: Source, plugin: Enclosure): Iterable<[offset: number, what: string]> {
  const { text } = source;
  const paths = pathsAroundIn(source).map(({ paths: [path = ''], offset }) => ({
    mark: path[0],
    rest: `.${path.slice(1)}`,
    offset,
  }));
  // Even for the skill's own files, since nothing sets the variable outside a plugin.
  for (const { mark, rest, offset } of paths)
    if (mark === PLUGIN && plugin.exists(posix.normalize(rest))) yield [offset, `the path ${rest.slice(2)}`];
  for (const { mark, rest, offset } of paths) {
    const target = posix.join(plugin.skillFolder, mark === SELF ? source.path : '', rest);
    const isPart = mark !== PLUGIN && !/^(?:\.|skills)\/?$/.test(target) && plugin.exists(target);
    if (isPart && !plugin.isInSkill(target)) yield [offset, `the file ${target}`];
  }
  const qualified = `(?<![\\w/-])${plugin.name}:([\\w-]{1,99})`;
  const calls = [
    ...(text.includes(`${plugin.name}:`) ? text.matchAll(new RegExp(qualified, 'g')) : []),
    ...(/agent(?::|_type)/.test(text) ? text.matchAll(AGENT) : []),
  ];
  for (const { 1: agent, index } of calls) {
    if (plugin.exists(`agents/${agent}.md`) || plugin.exists(`agents/${agent}.agent.md`))
      yield [index, `the agent ${agent}`];
  }
  const tool = text.indexOf(`mcp__plugin_${plugin.name}_`);
  if (tool >= 0) yield [tool, 'an MCP server'];
}
