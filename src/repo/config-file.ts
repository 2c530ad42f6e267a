import fs from 'node:fs';
import path from 'node:path';
import { CONFIG_FILE, LOCK_FILE, SERVERS_FILE } from '../base/constants.ts';
import { UserError } from '../base/errors.ts';
import { once } from '../base/once.ts';
import { join, parentOf, relativeTo, upwardFrom } from '../base/paths.ts';
import { formatBytes } from '../base/text.ts';
import type { Config } from '../schemas/config.ts';
import type { Lock } from '../schemas/lock.ts';
import type { Place } from '../schemas/report.ts';
import type { ServerRecord } from '../schemas/servers.ts';
import { kindAt } from './file-source.ts';
import type { KeyPath } from './parse-config.ts';
import { resolvePackable } from './symlinks.ts';
import { type Tree, toSourcePath } from './tree.ts';

const MAX_CONFIG_BYTES = 1024 * 1024;
const MAX_RECORD_BYTES = 32 * 1024 * 1024;
/** Passing over one of these in silence would publish what it hides. */
const MISNAMED_CONFIG = /^\.?skillquay\.ya?ml$/i;

/** A config that is not the one in force, and its folder from the root. */
export interface OtherConfig {
  folder: string;
  config: Config;
}

/** The config, and the records that are kept beside it. */
export interface Settings {
  config: Config;
  /** Relative to the root; it starts with `..` when `--config` names a file outside. Undefined without a config. */
  configPath: string | undefined;
  /** The folder of the config and the records, relative to the root in the same way. */
  configFolder: string;
  /** Where a key of the config is written. */
  configPlace(keys: KeyPath): Place;
  /** Those in and above these folders. With `--config` there are none. */
  readOtherConfigs(folders: readonly string[]): Promise<OtherConfig[]>;
  lock: Lock | undefined;
  /** Where the lock file has the entry of a skill. */
  lockPlace(name: string): Place;
  servers: ServerRecord | undefined;
}

/** Reads the nearest config from DIR up to the root, or `explicitFile`. The schemas load only if there is a file. */
export async function readSettings(tree: Tree, explicitFile?: string): Promise<Settings> {
  const configPath = explicitFile === undefined ? findConfig(tree) : locateExplicit(tree, explicitFile);
  const configFolder = configPath === undefined ? findRecords(tree) : parentOf(configPath);
  const shown = (file: string) => (file.startsWith('../') ? path.join(tree.root, file) : relativeTo(tree.folder, file));
  const read = (file: string, limit: number) => readSetting(tree, file, shown(file), limit);

  const readConfig = async (at: string) => {
    const bytes = read(at, MAX_CONFIG_BYTES);
    return bytes && (await import('./parse-config.ts')).parseConfig(bytes, shown(at));
  };
  const readOtherConfigs = async (folders: readonly string[]) => {
    const others: OtherConfig[] = [];
    for (const folder of new Set(explicitFile === undefined ? folders.flatMap(upwardFrom) : [])) {
      const at = join(folder, CONFIG_FILE);
      if (at === configPath || !kindAt(tree.source, at)) continue;
      others.push({ folder, config: (await readConfig(at))?.config ?? {} });
    }
    return others;
  };
  const file = shown(configPath ?? join(configFolder, CONFIG_FILE));
  const parsed = configPath === undefined ? undefined : await readConfig(configPath);

  const [lockPath, serversPath] = [join(configFolder, LOCK_FILE), join(configFolder, SERVERS_FILE)];
  const [lock, servers] = [read(lockPath, MAX_RECORD_BYTES), read(serversPath, MAX_RECORD_BYTES)];
  return {
    config: parsed?.config ?? {},
    configPath,
    configFolder,
    configPlace: (keys) => ({ file, line: 1, column: 1, ...parsed?.positionOf(keys) }),
    readOtherConfigs,
    lock: lock && (await import('./parse-config.ts')).parseLock(lock, shown(lockPath)),
    lockPlace: (name) => ({ file: shown(lockPath), line: (lock && linesOfNames(lock).get(name)) ?? 1, column: 1 }),
    servers: servers && (await import('./parse-config.ts')).parseServerRecord(servers, shown(serversPath)),
  };
}

/** The first line of a lock file on which each name stands. */
const linesOfNames = once((lock: Buffer) => {
  const lines = lock.toString().split('\n');
  return new Map(lines.map((line, at) => [/"name": "(.*?)"/.exec(line)?.[1], at + 1] as const).reverse());
});

function findConfig({ source, folder: start }: Tree): string | undefined {
  for (const folder of upwardFrom(start)) {
    // The workflow that init writes has the same name.
    if (`/${folder}`.endsWith('/.github/workflows')) continue;
    const names = [...source.list(folder).keys()];
    if (names.includes(CONFIG_FILE)) return join(folder, CONFIG_FILE);
    const misnamed = names.find((name) => MISNAMED_CONFIG.test(name));
    if (misnamed) {
      const shown = relativeTo(start, join(folder, misnamed));
      throw new UserError('invalid_config', `${shown} is not read under that name`, `Rename it to ${CONFIG_FILE}.`);
    }
  }
  return undefined;
}

function findRecords({ source, folder: start }: Tree): string {
  return (
    upwardFrom(start).find((folder) => [LOCK_FILE, SERVERS_FILE].some((name) => source.list(folder).has(name))) ?? ''
  );
}

function locateExplicit(tree: Tree, file: string): string {
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) {
    throw new UserError(
      'not_found',
      `There is no config file "${file}"`,
      'Check the path, or leave it out to use the nearest skillquay.yml.',
    );
  }
  return toSourcePath(tree.root, fs.realpathSync.native(file));
}

function readSetting(tree: Tree, file: string, shown: string, limit: number): Buffer | undefined {
  const checkSize = (size: number) => {
    if (size <= limit) return;
    throw new UserError(
      'invalid_config',
      `${shown} is ${formatBytes(size)}, over the limit of ${formatBytes(limit)}`,
      'Check that it is the right file.',
    );
  };
  if (file.startsWith('../')) {
    const stats = fs.statSync(path.join(tree.root, file), { throwIfNoEntry: false });
    checkSize(stats?.size ?? 0);
    return stats?.isFile() ? fs.readFileSync(path.join(tree.root, file)) : undefined;
  }
  const kind = kindAt(tree.source, file);
  if (kind === undefined) return undefined;
  const target = kind === 'file' ? { path: file, kind } : resolvePackable(tree, file);
  if ('problem' in target || target.kind !== 'file') {
    throw new UserError(
      'invalid_config',
      `${shown} is not a file inside the repository`,
      'Put a regular file in its place.',
    );
  }
  checkSize(tree.source.stat(target.path).size);
  return tree.source.read(target.path);
}
