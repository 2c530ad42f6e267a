// Paths inside a file source: relative to its root, with `/`, and '' for the root itself.
import { posix } from 'node:path';

export const join = (folder: string, name: string) => (folder && name ? `${folder}/${name}` : folder || name);
export const parentOf = (path: string) => path.slice(0, Math.max(path.lastIndexOf('/'), 0));
export const baseName = (path: string) => path.slice(path.lastIndexOf('/') + 1);

/** As `posix.join`, with no slash at the end. Most paths have nothing to tidy, and that takes far less time. */
export function joinAndTidy(folder: string, path: string): string {
  const joined = join(folder === '.' ? '' : folder, /^\.\/[^/]/.test(path) ? path.slice(2) : path);
  return /(?:^|\/)\.{0,2}(?:\/|$)/.test(joined) ? posix.join(folder, path).replace(/\/$/, '') : joined;
}

export const isWithin = (path: string, folder: string) =>
  folder === '' || path === folder || (path[folder.length] === '/' && path.startsWith(folder));

/** `path` as seen from `folder`, which is itself ".". */
export function relativeTo(folder: string, path: string): string {
  if (path === folder) return '.';
  if (isWithin(path, folder)) return folder ? path.slice(folder.length + 1) : path;
  const above = relativeTo(parentOf(folder), path);
  return above === '.' ? '..' : `../${above}`;
}

/** `path`, then each folder above it, up to the root. */
export function upwardFrom(path: string): string[] {
  return path === '' ? [''] : [path, ...upwardFrom(parentOf(path))];
}
