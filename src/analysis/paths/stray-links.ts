// Every place where the text of a skill or a plugin names a file that its package may not deliver, in a link or outside one.
import { SKILL_FILE } from '../../base/constants.ts';
import { once } from '../../base/once.ts';
import { isForOthers, isPrompt } from '../referrers.ts';
import { roleOf } from '../roles.ts';
import { type Source, sourcesOf } from '../source.ts';
import { linksIn, listedNamesIn, modulesIn, type NamedPath, pathsIn } from './named-paths.ts';
import { couldBeOwn, doubtAbout } from './ownership.ts';
import { type Owner, pathsOf, type StrayLink, strayOf, twinOf } from './resolve-link.ts';

const SHARED_FOLDER = /^(?:docs?|shared|common|lib|scripts|references?|resources|assets|images|templates?|examples?)$/;

/** A project that the skill works on has a `scripts` too, so the skill must show that it runs modules of its own. */
function missingModules(skill: Owner, source: Source): NamedPath[] {
  if (!source.text.includes(' -m ') || !skill.sizes.some(({ path }) => path.endsWith('.py'))) return [];
  const [paths, modules] = [pathsOf(skill), modulesIn(source)];
  const exists = ({ meant = '' }: NamedPath) => paths.has(meant) || paths.has(meant.slice(0, -3));
  const topOf = ({ written }: NamedPath) => written.split('.')[0];
  const ownTops = new Set(modules.filter(exists).map(topOf));
  return modules.filter(
    (each) => !exists(each) && (ownTops.has(topOf(each)) || paths.has(`${topOf(each)}/__init__.py`)),
  );
}

/** Whoever the file belongs to. Each file's links come first. */
export const namedPathsOf = once((skill: Owner): StrayLink[] =>
  [...sourcesOf(skill).values()].flatMap((source) => {
    const links = linksIn(source).filter(({ written }) => written !== '');
    // What a script loads is for its parser. Its other paths are the user's, but for those that start at a home.
    const mayNamePaths = source.isMarkdown || (source.language && /skills[/\\]|\/home\/|Users[/\\]/.test(source.text));
    const named =
      mayNamePaths && !isForOthers(skill, source.path) && roleOf(source.path) !== 'template'
        ? [
            ...pathsIn(source),
            ...missingModules(skill, source),
            ...(isPrompt(skill, source.path) ? listedNamesIn(source) : []),
          ]
        : [];
    // What has the form of a link is one, or else is shown as an example of one.
    const isDestination = (start: number) =>
      /(?:\][(:]\s*<?|(?:href|src)=["']?)$/i.test(source.text.slice(Math.max(start - 9, 0), start));
    return [
      ...links.map((link) => ({ ...link, use: 'link' as const })),
      ...named.filter(
        ({ start, written }) => start >= source.bodyStart && !pathsOf(skill).has(written) && !isDestination(start),
      ),
    ].flatMap((each) => strayOf(skill, each) ?? []);
  }),
);

/** The names of the Markdown files that a plugin speaks of with a folder before them. */
const filedNamesOf = once(
  (plugin: Owner) =>
    new Set(
      [...sourcesOf(plugin).values()].flatMap(({ isMarkdown, text }) =>
        isMarkdown ? (text.match(/(?<=\w\/)[\w-]{1,99}\.md\b/g) ?? []) : [],
      ),
    ),
);

function doubtAboutLink(owner: Owner, { source, written, target }: StrayLink): string | undefined {
  if (roleOf(source.path) === 'template') return 'it is in a template';
  // An agent that writes docs/features.md is shown how to link to it from the page beside it.
  const isBare = owner.kind === 'plugin' && isPrompt(owner, source.path) && !written.includes('/');
  const isWritten = isBare && filedNamesOf(owner).has(written) && !twinOf(owner, target);
  return isWritten ? 'it reads as a file that is made later' : undefined;
}

/** The files that the skill names as its own and that the package lacks: each link, and each other path once. */
export const strayLinksOf = once((skill: Owner): StrayLink[] => {
  const absent = namedPathsOf(skill).filter(({ exists, source }) => !exists && source.isMarkdown);
  const links = absent
    .filter(({ isLink, lead }) => isLink && lead?.kind !== 'plugin')
    .map((link) => ({ ...link, doubt: link.doubt ?? doubtAboutLink(skill, link) }));
  const linked = new Set(links.flatMap(({ target, doubt }) => (doubt ? [] : target)));
  const [named, seen] = [new Map<string, StrayLink>(), new Map<string, StrayLink[]>()];
  for (const link of absent.toSorted(
    (a, b) => Number(isPrompt(skill, b.source.path)) - Number(isPrompt(skill, a.source.path)),
  )) {
    const { target, isLink, respelt } = link;
    const earlier = named.get(target);
    if (isLink || linked.has(target) || (earlier && !earlier.doubt)) continue;
    // In capitals throughout, the folder is a stand-in for its whole path.
    if (respelt !== undefined && /^[A-Z_]+\/[a-z]/.test(target)) continue;
    const isMiscased = respelt !== undefined && /^(?:references?|scripts|assets)\//i.test(target);
    if (isMiscased || couldBeOwn(skill, link)) {
      const doubt = isMiscased
        ? undefined
        : doubtAbout(skill, link, !seen.get(target)?.some(({ use }) => use !== 'plain'));
      if (!earlier || !doubt) named.set(target, { ...link, doubt });
    }
    if (!seen.get(target)?.push(link)) seen.set(target, [link]);
  }
  return [...links, ...named.values()];
});

/** The folder of the skill next door that a link leads into, if it reads as one. */
export function siblingOf({ target }: StrayLink): string | undefined {
  const name = /^\.\.\/(?:\.\.\/skills\/)?([a-z0-9-]+)(?:\/|$)/.exec(target)?.[1];
  return name && (target.endsWith(`/${name}/${SKILL_FILE}`) || !SHARED_FOLDER.test(name)) ? name : undefined;
}
