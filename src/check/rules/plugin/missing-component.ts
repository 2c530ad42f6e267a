import { posix } from 'node:path';
import { doubtAround } from '../../../analysis/paths/ownership.ts';
import { promptName } from '../../../plugin/components.ts';
import { parsePrompt } from '../../../plugin/prompt.ts';
import {
  COMPONENT_KINDS,
  childOf,
  DEFAULT_PATHS,
  declaredPaths,
  didYouMean,
  examplePlugin,
  guess,
  isRead,
  isReportedBy,
  meantFor,
  nameOf,
  once,
  type Plugin,
  type PluginOutline,
  type Problem,
  type Rule,
  type RuleContext,
  roleOf,
  SKILL_FILE,
  type Skill,
  type Source,
  sourcesOf,
} from './kit.ts';

const BUILT_IN_AGENT = /^(?:general[-_ ]?purpose|explore|plan|bash|claude|fork|statusline-setup|claude-code-guide)$/i;
const STAND_IN = /^(?:(?:my|your|some|the)-|x+$|foo$|(?:(?:sub)?agent|command|skill)(?:-?(?:name|type))?$|name$)/i;
/** As in /sales:quote, `sales:closer` and "sales:closer". */
const QUALIFIED =
  /(?<=(?:^|[\s(`"'*|])(\/)|[`"'(])([a-z\d][\w-]{0,63}):([\w-]{1,99}(?::[\w-]{1,99}){0,3})(?![\w/<{[*-]|[.:][\w*<{[])/gm;
const BARE_AGENT = /(?<=subagent_type["'`*]{0,3}\s{0,3}(?:[=:]|to )[ *]{0,9}["'`])[\w-]{1,99}(?=["'`])/g;

/** All that could be called after the plugin's name, by the names of its files, and perhaps those in their frontmatter. */
function namesIn(plugin: PluginOutline, { filesIn, readBytes }: RuleContext, withFrontmatter: boolean): string[] {
  const files = (['skills', 'commands', 'agents', 'workflows'] as const).flatMap((kind) =>
    [...DEFAULT_PATHS[kind], ...declaredPaths(plugin, kind).map(({ path }) => path)]
      .map((path) => posix.join(plugin.path, path))
      .flatMap((path) => [path, ...filesIn(path)])
      .filter((file) => (kind === 'skills' ? file.endsWith(SKILL_FILE) : /\.\w+$/.test(file))),
  );
  return [
    ...[...files, posix.join(plugin.path, SKILL_FILE)].flatMap((file) => {
      const bytes = readBytes(file);
      const stem = file.endsWith(SKILL_FILE) ? posix.basename(posix.dirname(file)) : promptName(file);
      return bytes ? [stem, (withFrontmatter ? nameOf(parsePrompt(bytes)) : undefined) ?? stem] : [];
    }),
    // Some repositories copy these in when they publish.
    ...COMPONENT_KINDS.flatMap((kind) => declaredPaths(plugin, kind)).map(({ path }) => promptName(path)),
    ...[...plugin.manifests, ...plugin.entries].flatMap((by) => Object.keys(childOf(by, 'commands')?.value ?? {})),
  ].map((name) => name.slice(name.lastIndexOf(':') + 1));
}

/** Each skill of a plugin asks, and most calls name a file. */
const holdingsIn = once((context: RuleContext) => {
  const byFile = once((plugin: PluginOutline) => namesIn(plugin, context, false));
  const held = once((plugin: PluginOutline) => namesIn(plugin, context, true));
  return {
    held,
    holds: (plugin: PluginOutline, name: string) => byFile(plugin).includes(name) || held(plugin).includes(name),
  };
});

/** The first row of the table around an offset, if there is one. */
function headOfTable({ text }: Source, offset: number): string {
  const lines = text.slice(Math.max(offset - 2000, 0), offset).split('\n');
  return lines[lines.findLastIndex((line) => !line.startsWith('|')) + 1] ?? '';
}

function* problemsIn(source: Source, own: PluginOutline, context: RuleContext) {
  const { held, holds } = holdingsIn(context);
  const problemAt = (start: number, written: string, name: string, plugin: PluginOutline, doubt?: string): Problem => ({
    file: source.path,
    offset: start,
    subject: written,
    message: `This calls ${written}, but the plugin ${plugin.name} has no agent, command or skill named ${name}`,
    help: 'Correct the name, or remove the call.',
    localHelp: didYouMean(name, held(plugin)),
    doubt: STAND_IN.test(name)
      ? 'its name reads as a stand-in'
      : (doubt ?? doubtAround({ source, start, written, use: 'run' })),
  });
  for (const { 0: text, 1: slash = '', 2: prefix, 3: rest = '', index } of source.text.matchAll(QUALIFIED)) {
    const named = context.plugins.filter((plugin) => plugin.name === prefix);
    const name = rest.slice(rest.lastIndexOf(':') + 1);
    // What a hidden plugin holds is not for others to know.
    const plugin = named.find((each) => each === own) ?? named.find((each) => !context.isHidden(each));
    if (!plugin || named.some((each) => holds(each, name))) continue;
    const { before, after } = source.around(index, index + text.length, 30);
    const isCall = slash || guess('a call', `${before} ${after}`);
    const label = isCall ? undefined : 'it may be a label, and no call';
    const isGone =
      guess('may be absent', after) || guess('a former name', `${headOfTable(source, index)}\n${before}${after}`);
    const doubt = isGone ? 'the text says that it may be gone' : label;
    yield problemAt(index - slash.length, slash + text, name, plugin, doubt);
  }
  // As references/opencode.md is.
  if (/(?:^|[/_-])(?:opencode|codex|cursor|gemini|copilot)\.md$/.test(source.path)) return;
  for (const { 0: name, index } of source.text.matchAll(BARE_AGENT)) {
    if (BUILT_IN_AGENT.test(name) || !meantFor(own).includes('claude')) continue;
    const hasIt = (plugin: PluginOutline) =>
      !context.isHidden(plugin) && context.kindAt(posix.join(plugin.path, `agents/${name}.md`));
    const holder = holds(own, name) ? own : context.plugins.find(hasIt);
    const doubt = guess('teaches plugins', source.text) ? 'the text teaches how to write plugins' : undefined;
    const problem = problemAt(index, name, name, own, holder ? undefined : doubt);
    if (!holder) yield problem;
    else {
      const message = `Claude Code finds no agent ${name}, as it puts the plugin's name before it`;
      const group = { key: source.path, noun: 'call' };
      yield { ...problem, message, help: `Write ${holder.name}:${name}`, localHelp: undefined, group, parts: [name] };
    }
  }
}

const calling = (name: string) =>
  examplePlugin({}, { 'commands/agenda.md': 'Draft an agenda.\n', 'commands/plan.md': `First run /office:${name}\n` });

export const missingComponent: Rule = {
  id: 'plugin/missing-component',
  severity: 'warning',
  local: true,
  summary: 'A text calls an agent, a command or a skill that the plugin does not have',
  why: 'It was renamed or removed, and the call fails. This covers /PLUGIN:NAME and "PLUGIN:NAME" for the plugins of the repository, and "subagent_type", which needs that form too, in instructions and in a plugin\'s README.',
  example: { before: calling('agendas'), after: calling('agenda') },
  check: (skill, context) => missingIn(skill, context),
  checkPlugin: (plugin, context) => missingIn(plugin, context),
};

function* missingIn(owner: Skill | Plugin, context: RuleContext): Iterable<Problem> {
  const { name, path } = (owner.kind === 'skill' ? owner.plugin : owner.extent !== 'skill' && owner) || {};
  if (name === undefined) return;
  const seen = new Set<string>();
  for (const source of sourcesOf(owner).values()) {
    // Asking for the plugins makes a skill's findings depend on them all.
    const mayCall = source.isMarkdown && /[`"'(/][\w-]+:[\w-]|subagent_type/.test(source.text);
    if (!mayCall || roleOf(source.path) === 'template' || !isReportedBy(owner, source.path, context)) continue;
    const own = context.plugins.find((each) => each.name === name && each.path === path);
    for (const problem of own ? problemsIn(source, own, context) : []) {
      const isNew = seen.size < seen.add(`${source.path} ${problem.subject} ${problem.doubt}`).size;
      if (isNew && (source.path === 'README.md' || isRead(owner, source.path))) yield problem;
    }
  }
}
