// What the instructions tell the agent to run.
import { posix } from 'node:path';
import { once } from '../base/once.ts';
import type { Plugin } from '../plugin/plugin.ts';
import type { Skill } from '../skill/skill.ts';
import type { Code } from './follow.ts';
import { pathsAroundIn } from './paths/named-paths.ts';
import { ANY_DOMAIN } from './programs/hosts.ts';
import { emptyProgram, isMessage } from './programs/program.ts';
import { PROJECT } from './programs/values.ts';
import { promptsOf } from './referrers.ts';
import { roleOf } from './roles.ts';
import { hostsGiven, isCalled, snippetAt } from './snippets.ts';
import type { Source } from './source.ts';

const ANY_HOST = new RegExp(`://|${ANY_DOMAIN.source}`, 'g');

function snippetsWith(source: Source, pattern: RegExp) {
  const matches = source.isMarkdown ? [...source.text.matchAll(pattern)] : [];
  const found = matches.flatMap(({ index }) => snippetAt(source, index, pattern === ANY_HOST) ?? []);
  return [...new Map(found.map((each) => [each.code.start, each])).values()];
}

const hostsOf = once((source: Source) => snippetsWith(source, ANY_HOST).flatMap(hostsGiven));

/** The commands of a text that name a file, or in a prompt a host, and the paths that lead into the plugin. */
export function instructionsIn(owner: Skill | Plugin, root: string, started: Code[]) {
  // The packer takes what a plugin at the root runs, and any other script there is the user's.
  const isPicked = owner.kind === 'plugin' && owner.extent === 'components';
  const names = owner.files
    .filter(({ path }) => roleOf(path) !== 'instructions')
    .map(({ path }) => posix.basename(path).replace(/\W/g, '\\$&'));
  const hint = new RegExp([...new Set(names), 'PLUGIN_ROOT', ...(root === '.' ? [] : ['\\.\\./'])].join('|'), 'g');
  const orScript = new RegExp(`${hint.source}|\\.(?:sh|py|[cm]?[jt]s|rb|ps1)\\b`, 'g');
  const prompts = new Set(promptsOf(owner).map(({ path }) => path));
  // A hook does not use a file that it only names in a message. What it does use, the reader of its command has found.
  const isPrinted = (source: Source, at: number) =>
    /"statusMessage": ?"[^"]*$/.test(source.around(at).before) ||
    started.some(
      ({ file, program }) =>
        file === source.path &&
        program.commands
          .filter(isMessage)
          .some(({ value, offset }) => at >= offset && at < offset + JSON.stringify(value).length - 2),
    );
  return (source: Source): Code[] => {
    const isPrompt = prompts.has(source.path);
    const isRead = isPrompt || roleOf(source.path) === 'instructions';
    const snippets = isRead ? snippetsWith(source, isPrompt && !isPicked ? orScript : hint) : [];
    // A path alone in a code span is a name, and no command.
    const runsIn = ({ code, program }: (typeof snippets)[number]) =>
      program.uses.filter(
        ({ how, language, isDirect, offset }) =>
          how !== 'read' && (language || !isDirect || isCalled(source, code, program, offset)),
      );
    const taken = new Set(snippets.map(({ code }) => code));
    const inProject = (isPrompt && isPicked ? snippetsWith(source, orScript) : [])
      .flatMap((snippet) => (taken.has(snippet.code) ? [] : runsIn(snippet)))
      .map((use) => ({ ...use, paths: use.paths.map((path) => path.replace(/^(?=[\w.])/, `${PROJECT}/`)) }));
    const uses = [
      ...inProject,
      ...snippets.flatMap(runsIn),
      ...pathsAroundIn(source).filter(({ offset }) => !isPrinted(source, offset)),
    ];
    const commands = snippets.flatMap(({ code, program }) =>
      program.commands.filter(({ words }) => words > 1 || code.language),
    );
    const program = {
      ...emptyProgram(),
      uses,
      commands,
      // A check asks for these only under a policy.
      get hosts() {
        return isPrompt ? hostsOf(source) : [];
      },
    };
    return isPrompt || uses.length + commands.length > 0 ? [{ file: source.path, reach: 'instructed', program }] : [];
  };
}
