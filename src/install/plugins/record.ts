import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { analyse } from '../../analysis/analysis.ts';
import { mergeCapabilities } from '../../analysis/capabilities.ts';
import { SEVERITIES, SKILL_FILE } from '../../base/constants.ts';
import { maskCredentials } from '../../base/credentials.ts';
import { isWithin, relativeTo } from '../../base/paths.ts';
import { compareText, listWords } from '../../base/text.ts';
import { VERSION } from '../../base/version.ts';
import { type Checked, createChecker } from '../../check/checker.ts';
import { isDecisive, policyDigest } from '../../check/records.ts';
import { deniedCapability } from '../../check/rules/policy/capability.ts';
import { claimsOf, claimsUnder, judgeClaims } from '../../check/rules/policy/exceptions.ts';
import { forbiddenHost } from '../../check/rules/policy/host.ts';
import { levelsFor } from '../../check/severity.ts';
import { describeComponents } from '../../plugin/describe.ts';
import { declarationsDigest } from '../../plugin/external.ts';
import { textAt } from '../../plugin/json-file.ts';
import { LOCAL_RULES } from '../../release/pack-skill.ts';
import { isSubmodule } from '../../repo/git-revision.ts';
import type { Config } from '../../schemas/config.ts';
import type { PluginRecord } from '../../schemas/lock.ts';
import type { Component } from '../../schemas/skill-index.ts';
import { allowedToolsOf } from '../../skill/allowed-tools.ts';
import { descriptionOf } from '../../skill/details.ts';
import type { Skill } from '../../skill/skill.ts';
import { RefusedError } from '../result.ts';
import type { Installed } from './as-installed.ts';

/** So that one plugin cannot fill the lock file. Those that keep it out come first. */
const MOST_LISTED = 100;

type Findings = PluginRecord['findings'];

const distinct = <Item>(items: Item[]) => [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];

function describeSkill({ name, path, document }: Skill, folder: string): Component {
  const tools = allowedToolsOf(document);
  const file = posix.join(relativeTo(folder, path), SKILL_FILE);
  return { kind: 'skill', name, path: file, description: descriptionOf(document), tools: tools[0] ? tools : undefined };
}

/** Checks a plugin with the usual rules and the policy of `config`. */
export async function recordFrom(installed: Installed, config: Config): Promise<PluginRecord> {
  const { plugin, fetched, folder, repository } = installed;
  const checker = createChecker(repository, { suppressions: false });
  const skills = repository.locations.map((location) => repository.load(location));
  const plugins = await Promise.all(repository.plugins.map(repository.loadPlugin));
  const components = distinct([
    ...skills.map((skill) => describeSkill(skill, folder)),
    ...plugins.flatMap(describeComponents),
  ]);
  if (components.length === 0 && plugins.every(({ manifests }) => manifests.length === 0)) {
    const place = `${plugin.source}${plugin.path ? ` in ${plugin.path}` : ''} at ${fetched.commit.slice(0, 7)}`;
    throw new RefusedError('not_found', `There is no plugin or skill in ${place}`, 'Check the path.');
  }
  const checked: Checked[] = [];
  for (const skill of skills) checked.push(await checker.checkSkill(skill));
  for (const each of plugins) checked.push(await checker.checkPlugin(each));
  const analyses = await Promise.all([...skills, ...plugins].map((owner) => analyse(owner, repository)));
  const claims = analyses.flatMap((analysis) => claimsOf(analysis, repository));
  // One exception must cover the plugin and all its skills.
  const { policy = {} } = repository.config;
  const judged = await Promise.all(analyses.map((analysis) => claimsUnder(policy, analysis, repository)));
  const problems = Object.values(judgeClaims(judged.flat(), policy)).flat();
  const helps = new Map(problems.map(({ message, help }) => [maskCredentials(message), help]));
  const placeOf = ({ file, line }: { file: string; line: number }) =>
    isWithin(file, folder) ? { file: relativeTo(folder, file), line } : { file: 'marketplace.json', line: 1 };
  const findings = checked
    .flatMap((each) => each.findings)
    .filter(({ rule, severity }) => severity !== 'notice' && !LOCAL_RULES.has(rule))
    .map(({ rule, severity, column, message, help, ...place }) => {
      return { rule, severity, ...placeOf(place), column, message, help: helps.get(message) ?? help };
    });
  const unread = fetched.rows.filter(isSubmodule).map(({ path }) => path);
  const gaps = [
    ...unread.map((file) => ({
      file,
      line: 1,
      reason: 'left-out',
      detail: `${file} is a submodule, and was not read`,
    })),
    ...checked
      .flatMap((each) => each.gaps)
      .map(({ reason, detail, ...place }) => ({ ...placeOf(place), reason, detail })),
  ];
  // An entry's own words are read from the marketplace. Clients take its version only if the manifest has none.
  const manifests = plugins.flatMap((each) => each.manifests);
  const own = plugins.find((each) => each.manifests.length > 0);
  const first = (key: string) => manifests.map((each) => textAt(each, key)).find(Boolean);
  const record: PluginRecord = {
    name: plugin.name,
    source: plugin.source,
    path: plugin.path,
    commit: fetched.commit,
    digest: fetched.digest,
    version: first('version') ?? textAt(plugin.entries[0], 'version'),
    description: first('description'),
    author: manifests.some(({ value }) => value.author) ? own?.author : undefined,
    license: first('license'),
    components,
    capabilities: mergeCapabilities(
      claims.map(({ kind, keys, isInTest }) => (isInTest ? {} : { [kind]: keys.map(([, value]) => value) })),
    ),
    findings: inOrder(distinct([...unreadFindings(unread, installed), ...findings])).slice(0, MOST_LISTED),
    gaps: gaps.length > 0 ? distinct(gaps).slice(0, MOST_LISTED) : undefined,
    declarations: declarationsDigest(plugin),
    checkedWith: { skillquay: VERSION, policy: policyDigest(plugin.name, config) },
  };
  return JSON.parse(JSON.stringify(record), (key, value) =>
    typeof value === 'string' && key !== 'path' ? maskCredentials(value) : value,
  );
}

function inOrder(findings: Findings): Findings {
  const rank = (finding: Findings[number]) => (isDecisive(finding) ? -1 : SEVERITIES.indexOf(finding.severity));
  return findings.sort((a, b) => rank(a) - rank(b) || compareText(a.file, b.file) || a.line - b.line);
}

/** A client may fetch a submodule with the plugin, and load hooks or skills from it. */
function unreadFindings(unread: string[], { repository, folder }: Installed): Findings {
  const { deny, hosts } = repository.config.policy ?? {};
  const levelOf = levelsFor(repository, { name: folder, path: folder });
  return [...(deny?.length ? [deniedCapability] : []), ...(hosts ? [forbiddenHost] : [])].flatMap((rule) => {
    const severity = levelOf(rule);
    const help = 'Make an exception for the plugin under "overrides" in the config.';
    return unread.flatMap((file) => {
      const message = `${file} is a submodule, so it cannot be held to the policy`;
      return severity === 'off' ? [] : { rule: rule.id, severity, file, line: 1, column: 1, message, help };
    });
  });
}

/** What is untrue in a record, if anything. The rest may differ between versions of skillquay, and is not compared. */
export function untruthIn(stored: PluginRecord, found: PluginRecord): string | undefined {
  const keys = (['commit', 'digest', 'capabilities'] as const).filter(
    (key) => !isDeepStrictEqual(stored[key], found[key]),
  );
  return keys.length > 0 ? `The record does not have the ${listWords(keys)} of what was fetched` : undefined;
}

/** What else the portal would say wrongly of it. Another version of skillquay may be the cause, so a person must judge. */
export function doubtIn(stored: PluginRecord, found: PluginRecord): string | undefined {
  const keys = (['version', 'description', 'author', 'license', 'components', 'findings', 'gaps'] as const).filter(
    (key) => !isDeepStrictEqual(stored[key], found[key]),
  );
  return keys.length > 0 ? `The record differs from what was fetched in its ${listWords(keys, 7)}` : undefined;
}
