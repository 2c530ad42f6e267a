import fs from 'node:fs';
import path from 'node:path';
import glob from 'fast-glob';
import MarkdownIt from 'markdown-it';
import { PROJECT } from '../support/cli.ts';

export const PAGES = glob.sync(['*.md', 'docs/**/*.md'], { cwd: PROJECT }).sort();
export const read = (file) => fs.readFileSync(path.join(PROJECT, file), 'utf8');
export const tokensOf = (page) => new MarkdownIt().parse(read(page), {});

export const samplesIn = (language) =>
  PAGES.flatMap((page) =>
    tokensOf(page).flatMap(({ type, info, content, map }) =>
      type === 'fence' && info === language ? { place: `${page}:${map[0] + 1}`, content } : [],
    ),
  );
