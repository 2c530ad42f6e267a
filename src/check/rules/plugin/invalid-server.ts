import { formatFaults } from './format-faults.ts';
import {
  type Analysis,
  exampleJson,
  examplePlugin,
  harming,
  isReportedBy,
  type Problem,
  placeOf,
  type Rule,
  type RuleContext,
  readersOf,
  shown,
  textAt,
} from './kit.ts';

/** An empty address is left for the user to set, and a variable is filled in later. */
const mayConnect = (url: string) =>
  url === '' || url.includes('${') || /^(?:http|ws)s?:$/.test(URL.parse(url)?.protocol ?? '');

function* badAddresses({ owner, actions, declarer }: Analysis, context: RuleContext): Iterable<Problem> {
  for (const { kind, name, settings, file, commands } of actions) {
    if (kind !== 'mcp-server' || !settings || commands.length > 0 || mayConnect(textAt(settings, 'url') ?? ''))
      continue;
    if (!isReportedBy(owner, file, context) || !readersOf(declarer, 'mcpServers', settings).includes('claude'))
      continue;
    // The address may hold a secret.
    yield {
      ...placeOf(declarer, settings, [...settings.at, 'url']),
      message: `The "url" of the server ${shown(name)} is no web address, so Claude Code never connects to it`,
      help: 'Write the full URL, from https:// on.',
      harms: harming(['claude'], 'drops'),
    };
  }
}

const withServer = (more: object) =>
  examplePlugin(
    {},
    { '.mcp.json': exampleJson({ mcpServers: { wiki: { ...more, url: 'https://example.com/mcp' } } }) },
  );

export const invalidServer: Rule = {
  id: 'plugin/invalid-server',
  severity: 'warning',
  summary: 'An MCP or language server has the wrong shape',
  why: 'The client drops the server when it loads the plugin. If it is written in a manifest or an entry, Claude Code refuses the plugin, and that is an error. A server whose URL is malformed is listed, and never connects.',
  example: { before: withServer({}), after: withServer({ type: 'http' }) },
  judges: true,
  checkFiles: (owner, context, analysis) => [
    ...formatFaults('servers')(owner, context, analysis),
    ...badAddresses(analysis, context),
  ],
};
