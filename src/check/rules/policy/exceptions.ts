// Which capabilities `policy.hosts` and `policy.deny` refuse, less the exact exceptions of `policy.allow`.
import { posix } from 'node:path';
import { type Fact, factsOf, mergeCapabilities } from '../../../analysis/capabilities.ts';
import { isRead } from '../../../analysis/referrers.ts';
import { roleOf } from '../../../analysis/roles.ts';
import { sourcesOf } from '../../../analysis/source.ts';
import { maskCredentials } from '../../../base/credentials.ts';
import { groupBy } from '../../../base/group.ts';
import { once } from '../../../base/once.ts';
import type { Policy } from '../../../schemas/config.ts';
import { qualifiedName } from '../../../skill/skill.ts';
import { type Analysis, type CapabilityKind, type Problem, type RuleContext, shorten } from '../kit.ts';
import { isHost } from './common.ts';

/** A capability, with the names under which `policy.allow` may have it. The first is the one to suggest. */
export interface Claim extends Pick<Fact, 'kind' | 'value' | 'isInTest'>, Partial<Pick<Fact, 'file' | 'offset'>> {
  keys: [name: string, value: string][];
}

/** A finding's help is cut at 2,000 characters. */
const LONGEST_LINE = 1800;

const KINDS: Record<CapabilityKind, string> = {
  tools: 'tools that run without asking',
  scripts: 'scripts',
  hosts: 'contacting hosts',
  env: 'reading environment variables',
  commands: 'commands that run on loading',
  hooks: 'hooks',
  mcpServers: 'MCP servers',
  lspServers: 'language servers',
  binaries: 'binaries',
};

/** The hosts that the review would find in the code of its texts. They take long to find, so they are no capabilities. */
const hostsInTexts = once(async (analysis: Analysis): Promise<Fact[]> => {
  const { owner } = analysis;
  if (owner.kind === 'marketplace' || (owner.kind === 'plugin' && owner.extent === 'skill')) return [];
  const seen = new Set(factsOf(analysis).map(({ file, value }) => `${file} ${value}`));
  const { hostsInCode } = await import('../../../analysis/text-commands.ts');
  const facts: Fact[] = [];
  for (const [file, source] of sourcesOf(owner)) {
    const isText = source.isMarkdown || /\.(?:txt|rst)$/i.test(file);
    for (const host of isText && (roleOf(file) === 'instructions' || isRead(owner, file))
      ? await hostsInCode(source)
      : [])
      if (seen.size < seen.add(`${file} ${host.value}`).size) facts.push({ kind: 'hosts', ...host, file });
  }
  return facts;
});

/** All that a policy judges. */
export async function claimsUnder(
  { hosts, deny }: Policy,
  analysis: Analysis,
  context: Pick<RuleContext, 'entryName'>,
) {
  const more = hosts || deny?.includes('hosts') ? await hostsInTexts(analysis) : [];
  return claimsOf(analysis, context, [...factsOf(analysis), ...more]);
}

export function claimsOf(
  analysis: Analysis,
  { entryName }: Pick<RuleContext, 'entryName'>,
  facts = factsOf(analysis),
): Claim[] {
  const { owner } = analysis;
  const keysOf = ({ kind, value, offset }: Fact): Claim['keys'] => {
    if (owner.kind === 'marketplace') {
      const entry = owner.entries.findLast(({ json, at }) => (json.offsetOf(at) ?? 0) <= offset);
      return entry?.name ? [[entry.name, value]] : [];
    }
    const plugin = owner.kind === 'skill' ? owner.plugin : undefined;
    const isPath = plugin && (kind === 'scripts' || kind === 'binaries');
    const inPlugin = isPath ? posix.relative(`/${plugin.path}`, `/${owner.path}/${value}`) : value;
    if (entryName !== undefined) return [[entryName, inPlugin]];
    const own: Claim['keys'] = [[owner.name, value]];
    return plugin ? [[qualifiedName(plugin.name, owner.name), value], ...own, [plugin.name, inPlugin]] : own;
  };
  return facts.map((fact) => ({ ...fact, keys: keysOf(fact) }));
}

const allowedFor = (name: string, { allow = {} }: Policy) => (Object.hasOwn(allow, name) && allow[name]) || {};
const isDenied = ({ kind }: Claim, { deny }: Policy) => deny?.includes(kind);
const isOtherHost = ({ kind, value }: Claim, { hosts }: Policy) =>
  kind === 'hosts' && hosts && !hosts.some((pattern) => isHost(value, pattern));

/** One line of YAML, to stand under `policy.allow`. */
function lineFor(name: string, claims: Claim[], policy: Policy): string {
  const wanted = claims.map(({ kind, keys }) => ({ [kind]: keys.slice(0, 1).map(([, value]) => value) }));
  const lists = Object.entries(mergeCapabilities([allowedFor(name, policy), ...wanted])).map(
    ([kind, values = []]) => `${kind}: [${values.map((value) => JSON.stringify(value)).join(', ')}]`,
  );
  return `${/^[a-z][\w-]*$/.test(name) ? name : JSON.stringify(name)}: { ${lists.join(', ')} }`;
}

/** The problems of the rules policy/capability and policy/host. Each has the exception that would cover them all. */
export function judgeClaims(claims: Claim[], policy: Policy): Record<'policy/capability' | 'policy/host', Problem[]> {
  const refused = claims.filter(
    (claim) =>
      (isDenied(claim, policy) || isOtherHost(claim, policy)) &&
      !claim.keys.some(([name, value]) => allowedFor(name, policy)[claim.kind]?.includes(maskCredentials(value))),
  );
  const nameOf = ({ keys }: Claim) => keys[0]?.[0] ?? 'NAME';
  const lines = new Map([...groupBy(refused, nameOf)].map(([name, all]) => [name, lineFor(name, all, policy)]));
  const exception = (claim: Claim) => {
    const whole = lines.get(nameOf(claim)) ?? '';
    const line = whole.length > LONGEST_LINE ? lineFor(nameOf(claim), [claim], {}) : whole;
    return `For an exact exception, put this under policy.allow: ${line}`;
  };
  const subjectOf = ({ kind, value }: Claim) => `${kind} ${value}`;
  const denied = groupBy(
    refused.filter((claim) => isDenied(claim, policy)),
    (claim) => nameOf(claim) + subjectOf(claim),
  );
  return {
    'policy/capability': [...denied.values()]
      .flatMap(([first]) => first ?? [])
      .map((claim) => ({
        file: claim.file,
        offset: claim.value === claim.file ? undefined : claim.offset,
        subject: subjectOf(claim),
        message: `The policy denies ${KINDS[claim.kind]}, such as ${shorten(claim.value, 120)}`,
        help: `Remove it, or take ${claim.kind} out of policy.deny. ${exception(claim)}`,
      })),
    'policy/host': refused
      .filter((claim) => isOtherHost(claim, policy))
      .map((claim) => ({
        file: claim.file,
        offset: claim.offset,
        subject: claim.value,
        message: `The policy does not allow the host ${claim.value}`,
        help: `Use an allowed host, or add this one to policy.hosts. ${exception(claim)}`,
      })),
  };
}
