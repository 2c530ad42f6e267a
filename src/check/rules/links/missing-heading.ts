import Slugger from 'github-slugger';
import {
  exampleSkill,
  linksIn,
  nearest,
  once,
  placeOf,
  type Rule,
  resolvedPathOf,
  roleOf,
  type Source,
  sourcesOf,
} from './kit.ts';

/** What a browser finds without a heading, lines of a file, and placeholders. */
const NOT_A_HEADING = /^(?:top$|L\d|:~:|\/|.*[{<$])/;
const GIVEN_ID = /\b(?:id|name)=["']?([^"'\s>]{1,200})|\{:? ?#([^\s}]{1,200}) ?\}/g;
const MAX_SUGGESTIONS = 1000;
/** Only the first dead link of a file that no comment silences is shown. */
const MAX_ADVISED = 5;

/** Sites differ in what they do with punctuation, and an agent finds the heading all the same. */
const lettersOf = (text: string) =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

const anchorsOf = once(({ text, markdown }: Source) => {
  const slugger = new Slugger();
  const slugs = markdown.headings.map(({ content }) => slugger.slug(markdown.wordsOf(content)));
  const ids = [...text.matchAll(GIVEN_ID)].filter(({ index }) => !markdown.blockAt(index));
  const all = [...slugs, ...ids.map((match) => match[1] ?? match[2] ?? '')];
  return { all, letters: new Set(all.map(lettersOf)) };
});

/** These answer for most links, with no need to parse each heading. */
const headingLettersOf = once(
  ({ markdown }: Source) => new Set(markdown.headings.map(({ content }) => lettersOf(content))),
);

const guide = { 'format.md': '# Format\n\n## Due dates\n' };

export const missingHeading: Rule = {
  id: 'links/missing-heading',
  severity: 'warning',
  summary: 'A link points to a heading that the file does not have',
  why: 'The section was renamed or removed, and the agent is still sent to it. Letter case and punctuation are not compared.',
  example: {
    before: exampleSkill({ body: 'Follow [the format](format.md#dates).' }, guide),
    after: exampleSkill({ body: 'Follow [the format](format.md#due-dates).' }, guide),
  },
  *checkFiles(owner) {
    if (owner.kind === 'marketplace') return;
    const sources = sourcesOf(owner);
    for (const source of sources.values()) {
      let count = 0;
      for (const link of roleOf(source.path) === 'template' ? [] : linksIn(source)) {
        const { written, fragment } = link;
        if (!lettersOf(fragment) || NOT_A_HEADING.test(fragment)) continue;
        const target = written ? sources.get(resolvedPathOf(owner, link) ?? '') : source;
        // GitHub puts this before each id, and finds a heading with or without it.
        const forms = [fragment, fragment.replace(/^user-content-/, '')].map(lettersOf);
        if (!target?.isMarkdown || forms.some((form) => headingLettersOf(target).has(form))) continue;
        if (forms.some((form) => anchorsOf(target).letters.has(form))) continue;
        const known = count++ < MAX_ADVISED ? anchorsOf(target).all.slice(0, MAX_SUGGESTIONS) : [];
        const meant = known.find((slug) => slug.includes(fragment)) ?? nearest(fragment, known);
        yield {
          ...placeOf(owner, link),
          subject: `${written}#${fragment}`,
          group: { key: source.path, noun: 'dead link' },
          parts: [`${source.path}\n${written}#${fragment}`],
          message: `${target.path} has no heading #${fragment}`,
          help: meant ? `Did you mean #${meant}?` : 'Link to a heading that is there, or remove the link.',
        };
      }
    }
  },
};
