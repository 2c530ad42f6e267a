// Our verdicts, against those that the real clients gave. "npm run record-verdicts" records theirs.
import { expect, test } from 'vitest';
import { checkRepository } from '../../src/check/check-repository.ts';
import { RULES } from '../../src/check/rules/index.ts';
import { claudeCode } from '../../src/evals/load/claude-code.ts';
import { codex } from '../../src/evals/load/codex.ts';
import { compare } from '../../src/evals/load/compare.ts';
import { copilot } from '../../src/evals/load/copilot.ts';
import { readSettings } from '../../src/repo/config-file.ts';
import { memorySource } from '../../src/repo/memory.ts';
import { repositoryOver } from '../../src/repo/repository.ts';
import { treeOver } from '../../src/repo/tree.ts';
import { CLIENTS, readVerdicts, VARIANTS } from './variants.ts';

const LOADERS = [claudeCode, codex, copilot];
const KINDS = { s: 'skill', a: 'agent', h: 'hook', m: 'mcp-server' };
const { verdicts } = readVerdicts();

/** The rules that judge run even so, and the rest would only take time. */
const OFF = {
  rules: Object.fromEntries(RULES.filter(({ judges, locked }) => !judges && !locked).map(({ id }) => [id, 'off'])),
};
/** Reasons about what a client has no use for, does not list, or lists and never runs, cannot be compared. */
const isComparable = (reason) =>
  !/has no [a-z ]+s(?:,|$)|language server|lspServers|output style|monitors in|never (?:runs|connects)/.test(reason);
const countOf = (cell) => cell.filter((each) => each !== 'nothing' && each !== '!').length;

async function judge({ repository: make }) {
  const files = Object.entries(make(0).files).map(([path, text]) => ({
    path,
    bytes: Buffer.from(text),
    executable: false,
  }));
  const tree = treeOver(memorySource(files), '/memory');
  const repository = await repositoryOver(tree, { ...(await readSettings(tree)), config: OFF });
  const { plugins, findings } = await checkRepository(repository);
  // An entry that leads nowhere is no plugin, and so has no verdict.
  const at = repository.plugins.findIndex(({ path, entries }) => path === 'sales' && entries.length > 0);
  const plugin = at === -1 ? undefined : await repository.loadPlugin(repository.plugins[at]);
  const errors = findings.filter(({ severity, skill }) => severity === 'error' && !skill);
  const faultsFor = (client) =>
    plugins[at]?.clients[client].reasons?.filter(
      (each) => isComparable(each) && !each.includes(' does not load the '),
    ) ?? [];
  return { repository, plugin, ours: plugins[at]?.clients, errors, faultsFor };
}

/** `unchanged` is our view of its example. */
async function* disagreementsOn(variant, unchanged) {
  const { title, example, vendor, clients } = variant;
  const { repository, plugin, ours, errors, faultsFor } = await judge(variant);
  let isHarmless = example !== 'special' && example !== 'claude neighbour';
  for (const client of clients) {
    const column = CLIENTS.indexOf(client);
    const [theirs, usual] = [title, example].map((each) => verdicts.get(each)?.[column].split(' '));
    const disagree = (what) => `${title}: ${client} gave "${theirs?.join(' ')}", and ${what}`;
    if (!theirs?.[0]) throw new Error(`There is no verdict of ${client} on: ${title}`);
    const isRefused = theirs[0] === 'refused';
    if (isRefused && client.startsWith(vendor) && errors.length === 0) yield disagree('the check passes');
    const { status, reasons = [] } = ours?.[client] ?? {};
    if (plugin && isRefused !== (status === 'refused')) yield disagree(`we say ${status}: ${reasons}`);
    if (isRefused || !plugin) {
      isHarmless = false;
      continue;
    }
    const components = theirs
      .filter((each) => /^\w(?::|$)/.test(each))
      .map((each) => ({ kind: KINDS[each[0]], name: each.slice(2) }));
    const { missing } = compare(plugin, LOADERS[column], { components }, repository);
    if (missing.length > 0 && !reasons.some(isComparable))
      yield disagree(`we miss that it drops ${missing.map(({ file }) => file)}`);
    // In a map of hooks or servers, a key that is added is one more of those, and is malformed.
    const isWorse =
      !usual ||
      missing.length > 0 ||
      theirs[0] === '!' ||
      countOf(theirs) < countOf(usual) ||
      title.endsWith('extra added');
    if (isWorse) isHarmless = false;
    else if (faultsFor(client).length > 0 && unchanged.faultsFor(client).length === 0)
      yield disagree(`we say: ${faultsFor(client)}`);
  }
  if (isHarmless && errors.length > 0) yield `${title}: no client minds, and the check fails: ${errors[0].message}`;
}

test.each(Object.entries(Object.groupBy(VARIANTS, ({ example }) => example)))('%s', async (_example, variants) => {
  const [unchanged, found] = [await judge(variants[0]), []];
  for (const variant of variants) for await (const each of disagreementsOn(variant, unchanged)) found.push(each);
  expect(found.length, found.join('\n')).toBe(0);
});
