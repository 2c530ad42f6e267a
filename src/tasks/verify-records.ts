// A pull request can forge a record, so each plugin whose entry or record it changes is fetched and checked again.
import { LOCK_FILE } from '../base/constants.ts';
import { changesTo, compareRecords, pairExternal } from '../changes/compare-external.ts';
import { concluded } from '../changes/conclude.ts';
import { type ExternalProblem, findingsAtEntry, recordedProblems } from '../check/external.ts';
import { policyDigest } from '../check/records.ts';
import { summarise } from '../check/report.ts';
import { asInstalled, reviewInstalled } from '../install/plugins/as-installed.ts';
import { fetchPlugins, type Open, orNothing } from '../install/plugins/fetch-plugins.ts';
import { doubtIn, recordFrom, untruthIn } from '../install/plugins/record.ts';
import type { Access } from '../install/sources/remote-git.ts';
import { githubServer } from '../install/sources/source.ts';
import { type ExternalPlugin, externalPluginsOf } from '../plugin/external.ts';
import type { Repository } from '../repo/repository.ts';
import type { Changes, ExternalChange } from '../schemas/changes.ts';
import type { Finding, Report } from '../schemas/report.ts';

type Pair = ReturnType<typeof pairExternal>[number];

/** A commit has the same files over any protocol. */
function webAddressOf({ source }: ExternalPlugin): URL | undefined {
  const address = source.replace(/^ssh:\/\/(?:[\w.-]+@)?([^:/]+)(?::\d+)?\/|^[\w.-]+@([\w.-]+):\/?/, 'https://$1$2/');
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url && !url.username && (url.protocol === 'https:' || address.startsWith(`${githubServer()}/`))
    ? url
    : undefined;
}

async function inspect({ plugin, was, isChanged }: Pair, open: Open, { config }: Repository) {
  const after = await asInstalled(plugin, await open(plugin.commit ?? ''), config);
  const found = await recordFrom(after, config);
  if (!isChanged) return { found };
  const old = was?.isPinned ? await open(was.commit ?? '').catch(orNothing) : undefined;
  const before = was && old && (await asInstalled(was, old, config));
  return { found, changes: await reviewInstalled(before, after), isCompared: before !== undefined };
}

/** Adds to a review what fetching shows. Without a base, every record counts as new. */
export async function verifyRecords<Checked extends Report>(
  { report, changes }: { report: Checked; changes?: Changes | undefined },
  { base, head }: { base: Repository | undefined; head: Repository },
  access: Access,
): Promise<{ report: Checked; changes: Changes | undefined }> {
  const isUnderNewPolicy = ({ plugin: { name }, record }: Pair) =>
    record && base && policyDigest(name, base.config) !== policyDigest(name, head.config);
  const pairs = pairExternal(base, head).filter(
    (pair) => pair.plugin.isPinned && (base ? pair.isChanged || isUnderNewPolicy(pair) : pair.record),
  );
  const known = externalPluginsOf(base?.marketplaces ?? []).filter(({ unpinnable }) => !unpinnable);
  const origins = new Set([new URL(githubServer()), ...known.map(webAddressOf)].map((url) => url?.origin));
  const requests = pairs.flatMap((pair) => {
    const [{ plugin, was }, url] = [pair, webAddressOf(pair.plugin)];
    const revisions = [plugin.commit ?? [], (pair.isChanged && was?.commit) || []].flat();
    return url && origins.has(url.origin) ? { pair, plugin: { ...plugin, url: url.href }, revisions } : [];
  });
  const results = await fetchPlugins(requests, ({ pair }, open) => inspect(pair, open, head), { access });
  const byPair = new Map(requests.map(({ pair }, at) => [pair, results[at]]));

  const externalPlugins = structuredClone(changes?.externalPlugins ?? []);
  const added: Finding[] = [];
  for (const pair of pairs) {
    const { plugin, record, earlier } = pair;
    const unfetched = webAddressOf(plugin)
      ? 'It is the first plugin from that host, and only hosts that the base branch uses are contacted'
      : 'Its address is not HTTPS';
    const result = byPair.get(pair) ?? { message: unfetched };
    const problems: ExternalProblem[] = [];
    const [first, ...others] = changesTo(plugin, externalPlugins);
    let fetched: ExternalChange['fetched'];
    if ('found' in result) {
      const untruth = record && untruthIn(record, result.found);
      fetched = {
        ...result,
        problem: record ? (untruth ?? doubtIn(record, result.found)) : `${LOCK_FILE} has no record of it`,
      };
      if (first) first.record = compareRecords(earlier, result.found);
      if (untruth) {
        const help = `Run "skillquay pin" with this version of skillquay, and commit ${LOCK_FILE}.`;
        problems.push({ rule: 'lock/plugin-record', severity: 'error', message: `${plugin.name}: ${untruth}`, help });
      }
      // Whoever keeps no records has not asked for these plugins to pass the check.
      problems.push(
        ...recordedProblems(result.found).map((each) => (record ? each : { ...each, severity: 'warning' as const })),
      );
    } else {
      fetched = { problem: `It was not fetched: ${result.message}` };
      const help =
        'As a maintainer, run "skillquay pin --check" on this branch. If that passes, merge past this check.';
      if (head.config.policy?.pinned && record)
        problems.push({
          rule: 'policy/pinned',
          message: `The record of ${plugin.name} was not verified: ${result.message}`,
          help,
        });
    }
    const { problem, isCompared = false, changes: inner } = fetched;
    if (first) first.fetched = { problem, isCompared, changes: inner };
    for (const other of others) other.fetched = { problem, isCompared };
    added.push(...findingsAtEntry(plugin, problems, head));
  }
  const said = new Set(report.findings.map(({ signature }) => signature));
  const findings = [...report.findings, ...added.filter(({ signature }) => !said.has(signature))];
  return {
    report: { ...report, findings, summary: summarise(report.skills.length, findings, report.gaps.length) },
    changes: changes && concluded({ ...changes, externalPlugins }),
  };
}
