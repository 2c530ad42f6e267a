import { MAX_SKILLS, SKILL_FILE } from '../base/constants.ts';
import { systemCode, UserError } from '../base/errors.ts';
import { isTemporaryName } from '../base/leftovers.ts';
import { baseName, isWithin, join, relativeTo } from '../base/paths.ts';
import { compareText, formatCount } from '../base/text.ts';
import { MANIFEST_FILES, VENDORS } from '../plugin/vendors.ts';
import type { EntryKind } from './file-source.ts';
import type { Tree } from './tree.ts';

const NEVER_SEARCHED = new Set(['.git', 'node_modules', '__MACOSX']);
const FIXTURE_FOLDERS = new Set(['fixtures', '__fixtures__', 'testdata']);
const TOP_LEVEL_SAMPLES = new Set(['test', 'tests', 'template', 'templates']);
/** SKILLS.md, SKILL.md.txt, pdf.skill.md, and Markdown in a folder named skills or one below it. */
const LOOKALIKE =
  /(?:(?:^|[/._-])skil{1,2}s?(?: ?\(\d\)| )?(?:\.md)?\.(?:md|markdown|mdx|txt)|(?:^|\/)skills\/(?:[^/]+\/)?[^/]+\.md)$/i;

export const INSIDE_A_SKILL = 'It is one of the files of';

const MANIFEST_STARTS = [
  ...new Set(
    [
      ...MANIFEST_FILES.map(({ path }) => path),
      ...Object.values(VENDORS).flatMap(({ marketplace }) => marketplace ?? []),
    ].map((file) => file.split('/')[0] ?? ''),
  ),
];

/** A folder with a SKILL.md, relative to the root. */
export interface Location {
  folder: string;
  fileName: string;
}

export interface Found extends Location {
  /** Why the search passes over it. */
  skip: string | undefined;
}

/** A symlink named SKILL.md is a mirror, not a skill. A FIFO is found, so that it gets its error. */
export function skillFileIn(listing: ReadonlyMap<string, EntryKind>): string | undefined {
  const isSkillFile = (name: string) => listing.get(name) === 'file' || listing.get(name) === 'other';
  if (listing.has(SKILL_FILE)) return isSkillFile(SKILL_FILE) ? SKILL_FILE : undefined;
  for (const name of listing.keys()) {
    if (name.length === SKILL_FILE.length && name.toLowerCase() === 'skill.md' && isSkillFile(name)) return name;
  }
  return undefined;
}

/** What `git worktree add` made, which a submodule is not. Tools put them inside the checkout, often without ignoring them. */
function isLinkedWorkTree({ source, hasGit }: Tree, folder: string): boolean {
  const marker = join(folder, '.git');
  return hasGit && source.stat(marker).size < 4096 && /\/worktrees\/[^/]+$/.test(source.read(marker).toString());
}

/** The skills in a folder that git ignores: itself, or those directly in it. A folder that cannot be read has none. */
function skillsInIgnored({ source }: Tree, folder: string, mayBeCategory: boolean): string[] {
  try {
    const listing = source.list(folder);
    if (skillFileIn(listing)) return [folder];
    const children = mayBeCategory ? [...listing].filter(([, kind]) => kind === 'folder') : [];
    return children.map(([name]) => join(folder, name)).filter((child) => skillFileIn(source.list(child)));
  } catch (error) {
    if (!systemCode(error)) throw error;
    return [];
  }
}

/** Below DIR: the skills, sorted, those that git ignores, the folders that may be plugins or could not be read, and files like a SKILL.md. */
export function discover(tree: Tree, only?: readonly string[]) {
  const withManifests: string[] = [];
  const found: Found[] = [];
  const unreadable: string[] = [];
  const lookalikes: string[] = [];
  const ignored: { folder: string; isMeant: boolean }[] = [];
  // In a folder named skills, `test` is a skill like any other, whichever folder the command was given.
  const hasTopLevel = tree.folder === '' || baseName(tree.folder) !== 'skills';

  const search = (folder: string, skip: string | undefined) => {
    let listing: ReadonlyMap<string, EntryKind>;
    try {
      listing = tree.source.list(folder);
    } catch (error) {
      if (!systemCode(error) || folder === tree.folder) throw error;
      unreadable.push(folder);
      return;
    }
    if (listing.get('.git') === 'file' && folder !== tree.folder && isLinkedWorkTree(tree, folder))
      skip ??= `It is in ${relativeTo(tree.folder, folder)}, another git work tree`;
    const fileName = skillFileIn(listing);
    if (!skip && MANIFEST_STARTS.some((name) => listing.has(name))) withManifests.push(folder);
    let skipBelow = skip;
    if (fileName && (fileName === SKILL_FILE || !skip) && !tree.isIgnored(join(folder, fileName), false)) {
      if (found.push({ folder, fileName, skip }) > MAX_SKILLS) {
        throw new UserError(
          'limit_exceeded',
          `There are more than ${formatCount(MAX_SKILLS)} skills`,
          'Check one folder of them at a time.',
        );
      }
      if (folder !== tree.folder) skipBelow ??= `${INSIDE_A_SKILL} ${relativeTo(tree.folder, folder)}`;
    }
    // Tools install other people's skills in dot-folders, which are ignored on purpose.
    const mayLoseSkills = !skipBelow && !/(?:^|\/)\./.test(folder);
    if (mayLoseSkills && fileName === SKILL_FILE && found.at(-1)?.folder !== folder)
      ignored.push({ folder, isMeant: false });
    const mayHoldLookalikes = !skip && !fileName && !listing.has(SKILL_FILE);
    for (const [name, kind] of listing) {
      if (mayHoldLookalikes && kind === 'file' && LOOKALIKE.test(join(folder, name)))
        lookalikes.push(join(folder, name));
      if (kind !== 'folder' || isTemporaryName(name)) continue;
      const child = join(folder, name);
      // To a client, a folder with a SKILL.md is a skill whatever its name.
      if (NEVER_SEARCHED.has(name) && (name === '.git' || skillsInIgnored(tree, child, false).length === 0)) continue;
      if (only?.some((wanted) => isWithin(child, wanted) || isWithin(wanted, child)) === false) continue;
      if (tree.isIgnored(child, true)) {
        const lost =
          mayLoseSkills && !name.startsWith('.') ? skillsInIgnored(tree, child, baseName(folder) === 'skills') : [];
        ignored.push(...lost.map((each) => ({ folder: each, isMeant: !tree.isIgnored(name, true) })));
        continue;
      }
      const isSample =
        FIXTURE_FOLDERS.has(name) || (folder === tree.folder && hasTopLevel && TOP_LEVEL_SAMPLES.has(name));
      search(
        child,
        skipBelow ?? (isSample ? `A folder named ${name} holds samples, not skills to publish` : undefined),
      );
    }
  };

  search(tree.folder, undefined);
  return {
    found: found.sort((a, b) => compareText(a.folder, b.folder)),
    withManifests,
    ignored,
    unreadable,
    lookalikes: lookalikes.filter((file) => !tree.isIgnored(file, false)),
  };
}
