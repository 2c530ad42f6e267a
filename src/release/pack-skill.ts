import { posix } from 'node:path';
import { type Analysis, type AnalysisContext, analyse } from '../analysis/analysis.ts';
import { capabilitiesFrom, factsOf, placesOf } from '../analysis/capabilities.ts';
import { verdictsOf } from '../analysis/clients.ts';
import { sourceAt } from '../analysis/source.ts';
import { maskCredentials } from '../base/credentials.ts';
import { digestOf } from '../base/digest.ts';
import { movable } from '../base/second-thread.ts';
import { RULES } from '../check/rules/index.ts';
import type { Attribution } from '../repo/attribution.ts';
import type { Origin } from '../schemas/lock.ts';
import type { Finding } from '../schemas/report.ts';
import type { IndexEntry } from '../schemas/skill-index.ts';
import { tellingWords } from '../search/telling-words.ts';
import { allowedToolsOf } from '../skill/allowed-tools.ts';
import { authorOf, categoryOf, descriptionOf, licenseOf, serversOf, tagsOf, versionOf } from '../skill/details.ts';
import type { Skill } from '../skill/skill.ts';
import { contentsOf } from '../skill/skill-file.ts';
import { instructionTokens, metadataTokens, resourceTokens } from '../skill/tokens.ts';
import { readScriptTools } from '../skill/workflow.ts';
import { compressAhead } from './compress.ts';
import { type PlacedEntry, zipFiles } from './write-zip.ts';

export interface PackedEntry {
  entry: IndexEntry;
  /** Where each file is in the archive, so that a bundle can copy it from there. */
  layout: PlacedEntry[];
}

export interface PackedSkill extends PackedEntry {
  /** NAME.skill */
  archive: Buffer;
}

const searchWordsOf = movable('searchWords', () => tellingWords);

export async function packSkill(
  skill: Skill,
  findings: IndexEntry['findings'],
  {
    origin,
    inherited = {},
    around,
  }: { origin?: Origin | undefined; inherited?: Attribution; around?: AnalysisContext | undefined } = {},
): Promise<PackedSkill> {
  const { document, name } = skill;
  const [analysis, searchWords] = await Promise.all([
    analyse(skill, around),
    searchWordsOf(document.body),
    compressAhead(skill.files),
  ]);
  const { archive, entries: layout } = zipFiles(skill.files);
  const facts = factsOf(analysis);
  const servers = serversOf(document);
  const entry: IndexEntry = {
    name,
    id: name,
    type: 'archive',
    description: descriptionOf(document),
    url: `${name}.skill`,
    digest: digestOf(archive),
    size: archive.length,
    allowedTools: allowedToolsOf(document),
    path: skill.path,
    version: versionOf(skill),
    author: authorOf(document) ?? inherited.author,
    license: licenseOf(document) ?? inherited.license,
    category: categoryOf(skill),
    tags: tagsOf(document),
    searchWords,
    tokens: {
      metadata: metadataTokens(skill),
      instructions: instructionTokens(skill),
      resources: resourceTokens(skill),
    },
    frontmatter: document.frontmatter ?? {},
    contents: contentsOf(skill.files),
    findings,
    clients: verdictsOf(skill),
    capabilities: capabilitiesFrom(facts),
    capabilityPlaces: placesOf(facts, skill.files),
    gaps: indexGaps(analysis),
    plugin: skill.plugin?.hidden ? undefined : skill.plugin?.name,
    needsPlugin: skill.plugin?.need && true,
    hasSymlinks: skill.hasSymlinks || undefined,
    inSubmodule: skill.inSubmodule || undefined,
    origin,
    servers: servers.length > 0 ? servers : undefined,
    ...(await readScriptTools(skill)),
  };
  // Exactly what a reader of index.json gets, and no longer slices that keep the skill's files in memory.
  return { entry: JSON.parse(JSON.stringify(entry)), archive, layout };
}

export function indexGaps({ owner, gaps }: Analysis): IndexEntry['gaps'] {
  const placed = gaps.flatMap(({ file, offset, reason, detail, isLocal }) => {
    if (isLocal) return [];
    const line = sourceAt(owner, file)?.lines.lineAt(offset).number ?? 1;
    return { file, line, reason, detail: maskCredentials(`${posix.basename(file)} ${detail}`) };
  });
  return placed.length > 0 ? placed : undefined;
}

export const LOCAL_RULES = new Set(RULES.filter(({ local }) => local).map(({ id }) => id));

/** The findings that every build of a commit would have, with paths from its folder. */
export function indexFindings(
  { path, shared = {} }: Pick<Skill, 'path' | 'shared'>,
  findings: readonly Finding[],
): IndexEntry['findings'] {
  const prefix = path === '.' ? '' : `${path}/`;
  const copies = new Map(Object.entries(shared).map(([copy, origin]) => [origin, prefix + copy]));
  return findings
    .map((finding) => ({ ...finding, file: copies.get(finding.file) ?? finding.file }))
    .filter(({ rule, file }) => !LOCAL_RULES.has(rule) && file.startsWith(prefix))
    .map(({ rule, severity, file, line, column, message, help, indexHelp }) => ({
      rule,
      severity,
      file: file.slice(prefix.length),
      line,
      column,
      message,
      help: indexHelp ?? help,
    }));
}
