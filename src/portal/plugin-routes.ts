// The ways to install a whole plugin.
import { gitSource, type HostedRepository, marketplaceCommands } from '../report/install-commands.ts';
import type { PluginEntry } from '../schemas/skill-index.ts';
import {
  downloadOf,
  explain,
  hasMarketplace,
  inTerminal,
  isPrivate,
  portalUrl,
  type Route,
  type Routes,
} from './route.ts';
import type { SiteData } from './site-data.ts';
import type { Plugin, Skill, Source } from './sources.ts';

/** It goes into a command that people paste, and an index is untrusted. */
const INSTALL_ID = /^\w[\w.-]*@(\w[\w.-]*)$/;

interface Installer {
  title: string;
  intro: string;
  install(source: string, id: string): string[];
  update(marketplace: string, id: string): string[];
}

const IN_TERMINAL = 'Run these in a terminal. The first is needed only once.';
const CLAUDE_CODE: Installer = {
  title: 'Claude Code',
  intro: 'Type these in Claude Code. The first is needed only once.',
  install: (source, id) => [`/plugin marketplace add ${source}`, `/plugin install ${id}`],
  update: (marketplace, id) => [`claude plugin marketplace update ${marketplace}`, `claude plugin update ${id}`],
};
const INSTALLERS: Record<string, Installer> = {
  'claude-code': CLAUDE_CODE,
  codex: {
    title: 'Codex',
    intro: IN_TERMINAL,
    install: (source, id) => marketplaceCommands('codex', source, id),
    update: (marketplace) => [`codex plugin marketplace upgrade ${marketplace}`],
  },
  copilot: {
    title: 'Copilot CLI',
    intro: IN_TERMINAL,
    install: (source, id) => marketplaceCommands('copilot', source, id),
    update: (marketplace, id) => [`copilot plugin marketplace update ${marketplace}`, `copilot plugin update ${id}`],
  },
};

function routeOf({ title, intro, install, update }: Installer, source: string, installId = '') {
  const marketplace = INSTALL_ID.exec(installId)?.[1];
  return marketplace
    ? { title, intro, commands: install(source, installId), update: inTerminal(...update(marketplace, installId)) }
    : undefined;
}

/** From the repository's own marketplace, for each client. It works with the user's own access to that. */
export function gitRoutesOf(
  repository: HostedRepository | undefined,
  { installIds, clients }: Pick<PluginEntry, 'installIds' | 'clients'>,
): Routes {
  const found: Routes = { routes: [], missing: [] };
  for (const [id, installer] of Object.entries(INSTALLERS)) {
    const route = repository && routeOf(installer, gitSource(repository), installIds?.[id]);
    const refusal = clients?.[id]?.status === 'refused' && explain(clients[id]);
    const lack = repository
      ? 'This release names no marketplace of the repository from which it can install the plugin.'
      : 'It installs from the marketplace of a repository, and this portal was built without one.';
    const note = "This installs from the repository's default branch, which may be newer than this page.";
    if (route && !refusal) found.routes.push({ ...route, id, note });
    else found.missing.push({ title: installer.title, reason: refusal || lack });
  }
  return found;
}

/** Adds the repository's own marketplace to each client, where it offers what the portal's installers cannot reach. */
export function marketplaceCommandsOf(source: Source): { title: string; command: string }[] {
  const { skills, plugins = [], externalPlugins = [] } = source.release.index;
  if (!isPrivate(source) && externalPlugins.length === 0) return [];
  const installIds = Object.assign({}, ...[...skills, ...plugins, ...externalPlugins].map((each) => each.installIds));
  return gitRoutesOf(source.repository, { installIds }).routes.map(({ title, commands: [command = ''] }) => ({
    title,
    command,
  }));
}

/** From the portal's marketplace.json, which only Claude Code can install from. */
export function portalMarketplaceRoute(data: SiteData, offered: Skill | Plugin): Route | undefined {
  const name = data.marketplaceNames.get(offered);
  if (!name || !hasMarketplace(data, offered.source)) return undefined;
  const route = routeOf(CLAUDE_CODE, `${portalUrl(data)}/marketplace.json`, `${name}@${data.marketplace}`);
  return route && { ...route, id: 'claude-code' };
}

/** From git first, and then from the package, for a client that has no route from git. */
export function pluginRoutesOf(data: SiteData, plugin: Plugin): Routes {
  const { entry, source } = plugin;
  const { name, url, clients, contents } = entry;
  const { routes, missing } = gitRoutesOf(source.repository, entry);
  if (!plugin.hasPackage) return { routes, missing };
  const loads = (client: string) => clients?.[client]?.status !== 'refused';
  const has = (client: string) => routes.some(({ id }) => id === client);
  const fromZip = (id: string, title: string, intro: string, ...commands: string[]): Route => ({
    id,
    title,
    intro: `The package is a ZIP file of the whole plugin. ${intro}`,
    download: downloadOf(source, url, entry),
    commands: [`unzip ${url} -d ${name}`, ...commands],
    update: { intro: 'Delete the folder, and unpack the new package in its place.', commands: [] },
  });
  const installed = (id: string, title: string, install: string, update: string): Route => ({
    ...fromZip(id, title, 'Unpack it, and install the folder.', install),
    update: { intro: 'Delete the folder, and unpack the new package in its place. Then run this.', commands: [update] },
  });

  const fromPortal = loads('claude-code') && portalMarketplaceRoute(data, plugin);
  if (fromPortal && !has('claude-code')) routes.unshift(fromPortal);
  else if (fromPortal) routes.push({ ...fromPortal, id: 'claude-portal', title: 'Claude Code, without git' });
  const byHand = loads('claude-code')
    ? fromZip(
        'manual',
        'By hand',
        'Unpack it, and start Claude Code with it for one session.',
        `claude --plugin-dir ./${name}`,
      )
    : fromZip('manual', 'By hand', 'Unpack it to read it.');
  // It is then the only route for Claude Code, which most plugins are made for.
  const isFirst = routes.length === 0 && loads('claude-code');
  if (!has('copilot') && clients?.copilot && loads('copilot')) {
    const install = `copilot plugin install ./${name}`;
    routes.push(installed('copilot', 'Copilot CLI', install, install));
  }
  if (loads('gemini') && contents.some(({ path }) => path === 'gemini-extension.json'))
    routes.push(
      installed('gemini', 'Gemini CLI', `gemini extensions install ./${name}`, 'gemini extensions update --all'),
    );
  routes[isFirst ? 'unshift' : 'push'](byHand);
  return { routes, missing: missing.filter(({ title }) => routes.every((route) => route.title !== title)) };
}
