// The commands that install from a repository or its release. The portal and the release notes both print these.
import { posix } from 'node:path';
import { SHARED_FOLDER } from '../base/constants.ts';
import type { IndexEntry, PluginEntry } from '../schemas/skill-index.ts';

export interface HostedRepository {
  /** OWNER/REPO. */
  name: string;
  url: string;
  /** The folder that was built, relative to the repository. Empty for its root. */
  directory: string;
}

export type CommandOrReason = { command: string; reason?: never } | { command?: never; reason: string };

type PlacedSkill = Pick<IndexEntry, 'name' | 'id' | 'path' | 'hasSymlinks' | 'inSubmodule' | 'contents'>;

const shellWord = (word: string) => (/^[\w@+./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** Installers give `@`, `#` and `:` a meaning of their own, and take a leading hyphen for a flag. */
const isPlainPath = (folder: string) => /^(?!-)[\p{L}\p{N} _+./-]+$/u.test(folder);
const ODD_PATH = "The path of this skill's folder has a character that the installer would misread.";

const hasSharedFiles = ({ contents }: PlacedSkill) => contents.some(({ path }) => path.startsWith(`${SHARED_FOLDER}/`));
const ONLY_IN_PACKAGE =
  "It installs the skill's folder from the repository, without the shared files that the package has.";
const IN_SUBMODULE = 'This skill is in a git submodule, which the installer does not fetch.';

/** Why an installer that clones the repository does not get the whole skill, if so. */
export const whyNotInClone = (skill: PlacedSkill) =>
  hasSharedFiles(skill) ? ONLY_IN_PACKAGE : skill.inSubmodule ? IN_SUBMODULE : undefined;

/** The skill's folder in its repository, which is "." for the root. */
export const skillFolder = (repository: HostedRepository | undefined, { path }: Pick<IndexEntry, 'path'>) =>
  posix.join(repository?.directory ?? '', path);

const isOnGitHubCom = ({ url }: HostedRepository) => new URL(url).origin === 'https://github.com';

/** The short form means github.com to every installer. */
const repositoryArgument = (repository: HostedRepository) =>
  isOnGitHubCom(repository)
    ? repository.name
    : `${new URL(repository.url).origin.replace(/[^\w.:/-]/g, '')}/${repository.name}`;

/** Without `.git`, an installer takes another host's repository for a website. */
export const gitSource = (repository: HostedRepository) =>
  `${repositoryArgument(repository)}${isOnGitHubCom(repository) ? '' : '.git'}`;

/** What follows `npx skills add`. Without `--full-depth` it stops at a SKILL.md in the root, or at the usual folders. */
export const gitArguments = (repository: HostedRepository, name?: string) =>
  `${gitSource(repository)}${name ? ` --skill ${name}` : ''} --full-depth`;

/** The skills CLI, from the default branch. */
export function skillsCliCommand(repository: HostedRepository, skill: PlacedSkill): CommandOrReason {
  const reason = whyNotInClone(skill);
  if (reason) return { reason };
  if (skill.id === skill.name) return { command: `npx skills add ${gitArguments(repository, skill.name)}` };
  const folder = skillFolder(repository, skill);
  if (!isOnGitHubCom(repository))
    return { reason: 'Another skill has the same name, and the skills CLI can choose by folder only on github.com.' };
  return isPlainPath(folder)
    ? { command: `npx skills add ${shellWord(`${repository.name}/${folder}`)}` }
    : { reason: ODD_PATH };
}

/** Without `ref`, `gh` takes the latest release, or the default branch if there is none. */
export function ghCommand(repository: HostedRepository, skill: PlacedSkill, ref?: string): CommandOrReason {
  const folder = skillFolder(repository, skill);
  // Enterprise Cloud with data residency is on ghe.com.
  if (!isOnGitHubCom(repository) && !new URL(repository.url).hostname.endsWith('.ghe.com'))
    return { reason: 'It does not support GitHub Enterprise Server.' };
  if (folder === '.') return { reason: 'It does not find a skill at the root of a repository.' };
  const reason = whyNotInClone(skill);
  if (reason) return { reason };
  if (skill.hasSymlinks)
    return { reason: "This skill has a symlink, and it would write the link's text in place of the file." };
  if (!isPlainPath(folder)) return { reason: ODD_PATH };
  if (ref?.includes('@')) return { reason: 'It cannot name a tag that has "@" in it.' };
  const isFoundByName = skill.id === skill.name && [skill.name, `skills/${skill.name}`].includes(folder);
  const what = `${isFoundByName ? skill.name : `${folder}/SKILL.md`}${ref ? `@${ref}` : ''}`;
  const flag = /(^|\/)\./.test(folder) ? ' --allow-hidden-dirs' : '';
  return { command: `gh skill install ${repositoryArgument(repository)} ${shellWord(what)}${flag}` };
}

export const geminiCommand = ({ url }: Pick<IndexEntry, 'url'>) => `gemini skills install ./${url}`;

export const downloadCommand = (repository: HostedRepository, tag: string, asset: string) =>
  `gh release download ${shellWord(tag)} --repo ${repositoryArgument(repository)} --pattern ${asset}`;

/** Claude Code loads a folder among its skills as a plugin, if the folder has its manifest. */
export function claudePluginCommands({ name, url, contents }: PluginEntry): string[] | undefined {
  if (!contents.some(({ path }) => path === '.claude-plugin/plugin.json')) return undefined;
  return ['mkdir -p ~/.claude/skills', `unzip -o ${url} -d ~/.claude/skills/${name}`];
}

/** Adds a marketplace, and installs PLUGIN@MARKETPLACE from it. */
export const marketplaceCommands = (program: 'claude' | 'codex' | 'copilot', source: string, id: string) => [
  `${program} plugin marketplace add ${source}`,
  `${program} plugin ${program === 'codex' ? 'add' : 'install'} ${shellWord(id)}`,
];
