import fs from 'node:fs';
import path from 'node:path';
import glob from 'fast-glob';
import { slug } from 'github-slugger';
import { expect, test } from 'vitest';
import { PROJECT } from '../support/cli.ts';
import { PAGES, read, tokensOf } from './pages.ts';

const exists = (file) => fs.existsSync(path.join(PROJECT, file));
const anchorsOf = (page) =>
  tokensOf(page).flatMap(({ type }, index, tokens) => (type === 'heading_open' ? slug(tokens[index + 1].content) : []));

const linksOf = (page) =>
  tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .filter((link) => !/^https?:/.test(link))
    .map((link) => {
      const [file, anchor] = link.split('#');
      return { page, target: file ? path.posix.join(page, '..', file) : page, anchor };
    });

// Skills have a scripts/ folder too, so only its TypeScript files are taken to be the project's.
const PROJECT_PATH = /(?<![\w./-])(?:(?:src|test|site)\/[\w./-]*[\w/]|scripts\/[\w/-]+\.tsv?)/g;
/** A path with a placeholder, such as src/check/rules/GROUP/NAME.ts, is checked up to that placeholder. */
const beforePlaceholder = (file) => file.replace(/(?<=\/)[A-Z]+\b.*/, '');

test('every relative link leads to a file, and to its heading', () => {
  const links = PAGES.flatMap(linksOf);
  expect(links).not.toEqual([]);
  expect(
    links.filter(({ target, anchor }) => !exists(target) || (anchor && !anchorsOf(target).includes(anchor))),
  ).toEqual([]);
});

test('every path of the project that the docs name exists', () => {
  const named = PAGES.flatMap((page) => (read(page).match(PROJECT_PATH) ?? []).map((file) => ({ page, file })));
  expect(named).not.toEqual([]);
  expect(named.filter(({ file }) => !exists(beforePlaceholder(file)))).toEqual([]);
});

test('every page that the product names in a message or a comment exists', () => {
  const sources = glob.sync('{src,site/src,scripts}/**/*.{ts,astro,css}', { cwd: PROJECT });
  // The rules and the analysis have made-up paths in their examples.
  const named = sources
    .filter((file) => !/^src\/(check\/rules|analysis)\//.test(file))
    .flatMap((file) => (read(file).match(/(?<![\w/])docs\/[\w/-]+\.md/g) ?? []).map((page) => ({ file, page })));
  expect(named).not.toEqual([]);
  expect(named.filter(({ page }) => !exists(page))).toEqual([]);
});

test('the index of the manual links to every page', () => {
  const listed = ['docs/README.md', ...linksOf('docs/README.md').map(({ target }) => target)];
  expect(PAGES.filter((page) => page.startsWith('docs/') && !listed.includes(page))).toEqual([]);
});
