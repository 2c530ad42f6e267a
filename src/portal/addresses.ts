// Where each file lies in the site. A path has no leading slash, and that of a folder's page ends in one.
import { digestOf, hexOf } from '../base/digest.ts';
import { UserError } from '../base/errors.ts';

export const SEARCH_INDEX = 'search-index.js';
export const CONNECT_PAGE = 'connect/';
export const DISCOVERY_FOLDER = '.well-known/agent-skills/';

export const CATEGORIES_PAGE = 'categories/';
export const PLUGINS_PAGE = 'plugins/';

/** The list of all plugins, skills, agents or commands. */
export const kindPath = (kind: string) => `${kind}s/`;
export const skillPath = (id: string) => `skills/${id}/`;
export const pluginPath = (name: string) => `${PLUGINS_PAGE}${name}/`;
export const bundlePath = (name: string) => `bundles/${name}/`;
export const packagePath = (file: string) => `packages/${file}`;
export const listPath = (first: string, number: number) => (number > 1 ? `${first}page/${number}/` : first);
export const fileOf = (path: string) => (path === '' || path.endsWith('/') ? `${path}index.html` : path);

/** Enough of a digest to give changed content a new address, since Pages lets files be cached. */
export const shortDigest = (digest: string) => hexOf(digest).slice(0, 12);

export function encodePath(path: string): string {
  if (/^[\w./-]*$/.test(path)) return path;
  // The round trip through bytes replaces half a surrogate pair, on which encoding would throw.
  return Buffer.from(path).toString().split('/').map(encodeURIComponent).join('/');
}

/** A relative link, so that the site works wherever it is copied. */
export function relativeLink(from: string, to: string): string {
  let folder = from.slice(0, from.lastIndexOf('/') + 1);
  let up = '';
  while (!to.startsWith(folder)) {
    folder = folder.slice(0, folder.lastIndexOf('/', folder.length - 2) + 1);
    up += '../';
  }
  return up + encodePath(to.slice(folder.length)) || './';
}

/** A link to a place that may end in a fragment. A file's page ends in .html, so a "#" in its name is none. */
export function withFragment(place: string, link: (path: string) => string): string {
  if (!place.includes('#')) return link(place);
  const [path = '', fragment] = place.split(/#(?=[\w-]+$)/);
  return link(path) + (fragment ? `#${fragment}` : '');
}

/** The site's address with a closing slash. It goes into commands that people paste, so it may hold no shell syntax. */
export function parseSiteUrl(typed: string): string {
  const url = URL.canParse(typed) ? new URL(typed) : undefined;
  if (!url || !/^https?:\/\/[\w.:[\]-]+\/[\w.~%+@/-]*$/.test(url.href)) {
    throw new UserError(
      'invalid_option',
      `The site URL "${typed.replace(/\/\/[^/]*@/, '//…@')}" is not a plain web address`,
      'Give the address of the home page, such as https://example.com/skills/, with no password, "?" or "#".',
    );
  }
  return url.href.replace(/\/*$/, '/');
}

/** Before the id of each heading, so that a document cannot take an id of the page around it. */
export const ID_PREFIX = 'md-';
export const WEB_ADDRESS = /^(https?:\/\/|mailto:)/i;

/** The id of a folder in a list of files. */
export const folderId = (folder: string) => `folder-${shortDigest(digestOf(folder))}`;
