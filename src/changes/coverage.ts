// Accounts for every changed file: who read it, what reaches it, and which nobody read.
import { posix } from 'node:path';
import { actionsOf, asPlugin } from '../analysis/actions.ts';
import { type Analysis, analyse } from '../analysis/analysis.ts';
import { roleOf } from '../analysis/roles.ts';
import { baseName, isWithin, relativeTo, upwardFrom } from '../base/paths.ts';
import { kindAt } from '../repo/file-source.ts';
import { OWN_FILES } from '../repo/skill-loader.ts';
import { resolvePackable } from '../repo/symlinks.ts';
import type { Changes, Edit } from '../schemas/changes.ts';
import { pathInRepository } from '../skill/skill.ts';
import { statusOf } from './key-edits.ts';
import { pathOfMarketplace } from './marketplace-edits.ts';
import { Reach } from './reach.ts';
import { isUntouched, type Revisions } from './revisions.ts';
import { settingsFilesOf } from './settings-edits.ts';

/** Its paths are from the folder that is checked. */
export class Coverage {
  readonly #revisions: Revisions;
  readonly #reach = new Reach();
  readonly #read: Set<string>;
  /** The files of skills and plugins at the head. Some may be links to other files. */
  readonly #packed: string[] = [];
  readonly #absent = new Set<string>();

  constructor(revisions: Revisions) {
    const { base, head } = revisions;
    this.#revisions = revisions;
    for (const path of revisions.changedPaths()) {
      const [before, after] = [base, head].map(({ tree }) => kindAt(tree.source, path));
      const file = relativeTo(head.tree.folder, path);
      // It is outside a sparse checkout, or is a submodule that is gone or was never fetched.
      const isAbsent = !before && (!after || (after === 'folder' && head.tree.source.list(path).size === 0));
      if (isAbsent && isWithin(path, head.tree.folder)) this.#absent.add(file);
      this.#reach.changed.set(file, isAbsent || after === 'folder' ? 'modified' : statusOf({ before, after }));
    }
    this.#read = new Set(
      [base, head].flatMap((side) => [...side.marketplaces.map(pathOfMarketplace), ...settingsFilesOf(side)]),
    );
  }

  /** Takes note of a skill or a plugin whose files were compared. */
  add(was: Analysis | undefined, now: Analysis | undefined) {
    for (const { owner } of [was, now].flatMap((side) => side ?? []))
      for (const { path } of owner.files) this.#read.add(pathInRepository(owner, path));
    if (!now) return;
    this.#reach.add(was, now);
    for (const { path } of now.owner.files) this.#packed.push(pathInRepository(now.owner, path));
  }

  /** The edits, with what only the whole change shows. */
  async complete(found: Edit[]): Promise<Pick<Changes, 'edits' | 'notReviewed'>> {
    const { pathFromRoot, tree } = this.#revisions.head;
    const { changed } = this.#reach;
    const touched = new Set([...changed.keys()].flatMap((path) => upwardFrom(pathFromRoot(path))));
    const isTouched = (folder: string) => touched.has(pathFromRoot(folder));
    await this.#addNeighbours(isTouched);
    const isInstalled = this.#installedFolders();
    const others = [...changed].filter(([path]) => !this.#read.has(path));
    const unread = others.flatMap(([file, status]): Edit | [] => {
      if (this.#absent.has(file))
        return { kind: 'unread', status, needsReview: true, file, subject: 'not checked out' };
      return isInstalled(file) || OWN_FILES.includes(baseName(file))
        ? unreadEdit(file, status, kindAt(tree.source, pathFromRoot(file)) === 'file')
        : [];
    });
    // A file may leave a plugin at the root, and stay in the repository.
    const isReal = ({ kind, status, file }: Edit) =>
      !/^(?:file|unread)$/.test(kind) || status !== 'removed' || !kindAt(tree.source, pathFromRoot(file));
    const edits = this.#reach.applyTo([...found.filter(isReal), ...unread], isTouched);
    const told = new Set(edits.map(({ file }) => file));
    for (const file of others.length > 0 ? this.#packed : []) {
      const target = resolvePackable(tree, pathFromRoot(file));
      if ('path' in target) told.add(relativeTo(tree.folder, target.path));
    }
    return { edits, notReviewed: others.flatMap(([path]) => (told.has(path) ? [] : path)) };
  }

  /** A skill or plugin that stayed the same may still run a file that did not. */
  async #addNeighbours(isTouched: (folder: string) => boolean) {
    const { base, head, pairs, pluginPairs } = this.#revisions;
    for (const { before, after } of pluginPairs.filter(isUntouched)) {
      if (!before || !after || !isTouched(after.path)) continue;
      this.add(
        await analyse(await base.loadPlugin(before.outline), base),
        await analyse(await head.loadPlugin(after.outline), head),
      );
    }
    const hasAside = [...this.#reach.changed.keys()].some((path) => /test|people/.test(roleOf(path)));
    for (const { before, after } of pairs.filter(isUntouched)) {
      if (!before || !after || !isTouched(after.pluginPath ?? after.path)) continue;
      const skill = head.loadPackaged(after.location);
      const hasActions = actionsOf(asPlugin(skill)).length > 0;
      if (!hasActions && !(hasAside && skill.files.some(({ text }) => /PLUGIN_ROOT|\.\.\//.test(text ?? '')))) continue;
      const now = await analyse(skill, head);
      this.add(hasActions ? await analyse(base.loadPackaged(before.location), base) : now, now);
    }
    // A plugin may hold a copy of a skill that was read elsewhere. It must not be news to the plugin alone.
    const fresh = new Set(
      pairs.flatMap(({ before, after }) => (before ? [] : after.contents.map(({ digest }) => digest))),
    );
    for (const { before, after } of pluginPairs) {
      const folders = new Set(
        before?.contents.flatMap(({ path }) => (baseName(path) === 'SKILL.md' ? posix.dirname(path) : [])),
      );
      for (const { path, digest } of [...(before?.contents ?? []), ...(after?.contents ?? [])])
        if (fresh.has(digest) || upwardFrom(path).some((above) => folders.has(above)))
          this.#read.add(posix.join((after ?? before).path, path));
    }
  }

  /** Whether a path is in a folder that people install from git, with all that it holds. */
  #installedFolders(): (path: string) => boolean {
    const { head, pairs, pluginPairs } = this.#revisions;
    const whole = [
      ...pairs.flatMap(({ after }) => after?.path ?? []),
      ...pluginPairs.flatMap(({ after }) => (after && after.outline.extent !== 'components' ? after.path : [])),
    ];
    const components = pluginPairs.flatMap(({ after }) => (after?.outline.extent === 'components' ? after.path : []));
    const folders = new Set(
      [
        ...whole,
        ...components.map((path) => posix.join(path, 'skills')),
        ...head.marketplaces.flatMap(({ entries }) =>
          entries.flatMap(({ folder }) => (folder && !components.includes(folder) ? folder : [])),
        ),
      ].map(head.pathFromRoot),
    );
    // A skill at the root leaves the repository's own workflows out.
    return (path) =>
      !isWithin(head.pathFromRoot(path), '.github') &&
      upwardFrom(head.pathFromRoot(path)).some((above) => folders.has(above));
  }
}

function unreadEdit(file: string, status: Edit['status'], isFile: boolean): Edit {
  // A link or a submodule is not what its name says.
  const role = isFile ? roleOf(file) : undefined;
  const isSettings = OWN_FILES.includes(baseName(file));
  if (!isSettings && status === 'removed') return { kind: 'file', status, needsReview: false, file };
  if (!isSettings && baseName(file) !== 'SKILL.md' && (role === 'test' || role === 'people'))
    return { kind: role === 'test' ? 'test' : 'doc', status, needsReview: false, file };
  const subject = isSettings ? 'settings that were not compared' : 'not read, though an install from git brings it';
  return { kind: 'unread', status, needsReview: true, file, subject };
}
