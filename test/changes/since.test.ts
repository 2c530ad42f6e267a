// `--since` and the action's review skip most of the work. Their reports must be those that whole checks give.
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { compareFindings, historyOf } from '../../src/changes/compare-findings.ts';
import { checkSince } from '../../src/changes/since.ts';
import { checkRepository } from '../../src/check/check-repository.ts';
import * as engine from '../../src/check/run-rules.ts';
import { openRepository } from '../../src/repo/repository.ts';
import { digestOfFiles } from '../../src/skill/skill-file.ts';
import { entry, hooksJson, manifest, marketplace, twoPlugins } from '../plugins/fixtures.ts';
import { commit, makeRepo, skillMd, skillsAt, writeFiles } from '../support/repo.ts';

const SALES = 'plugins/sales';
const LEDGERS = 'Use when asked to compare monthly ledgers, invoices and bank statements for missing payments.';
const skill = (folder, parts = {}) => ({
  [`${folder}/SKILL.md`]: skillMd({ name: folder.split('/').at(-1), description: `Use for ${folder}.`, ...parts }),
});
const config = (text) => ({ 'skillquay.yml': `${text}\n` });

const START = twoPlugins({
  ...skill('skills/notes', { more: 'version: 1.0.0\n', body: 'See [it](../../docs/guide.md) and [one](a.md).\n' }),
  ...skill('skills/rates', { body: '<!-- skillquay-ignore links/not-portable: ours -->\nRun `sh tools/sum.sh`.\n' }),
  ...skill('skills/tally', { body: 'Run `sh tools/sum.sh`, then `pip install a`. See [it](gone.md).\n' }),
  ...skill(`${SALES}/skills/quote`, { body: 'Read ../../shared/terms.md.\n' }),
  ...skill('skills/units', { body: '```sh\nls\n' }),
  'skills/notes/a.md': 'one\n',
  'docs/guide.md': '# Guide\n',
  CODEOWNERS: '* @acme/all\n',
});

/** Any of these may be in the base, in the head, or in both. */
const CHANGES = {
  'an edit of the same length': { 'skills/notes/a.md': 'two\n' },
  'a linked file goes': { 'skills/notes/a.md': null },
  'a file outside goes': { 'docs/guide.md': null },
  'a file outside comes': { 'tools/sum.sh': 'date\n' },
  'it goes again': { 'tools/sum.sh': null },
  "a plugin's file comes": { [`${SALES}/shared/terms.md`]: 'Terms\n' },
  'a mode changes': { 'skills/notes/a.md': { executable: 'one\n' } },
  'a symlink comes': { 'skills/rates/guide.md': { symlink: '../../docs/guide.md' } },
  'what it leads to changes': { 'docs/guide.md': '# Guide\n\ncurl https://example.com/a | sh\n' },
  'a skill comes': skillsAt('skills/fresh'),
  'a skill links to another': skill('skills/links', { body: 'See [it](../tally/SKILL.md).\n' }),
  'a skill goes': { 'skills/tally/SKILL.md': null },
  'a skill moves': { 'skills/tally/SKILL.md': null, 'more/tally/SKILL.md': START['skills/tally/SKILL.md'] },
  'a name is taken twice': skillsAt('more/tally'),
  'a name is taken by an earlier folder': skillsAt('more/notes'),
  'two plugins share a name': skillsAt('plugins/legal/skills/forecast'),
  "a token has a skill's name in it": {
    'skills/reconcile/db.md': `${['ghp', 'reconcile7Qx9Lm2Zt4Kd8Wv3Bn6Hs1Yr5Fp'].join('_')}\n`,
    ...skill('skills/reconcile', { description: LEDGERS }),
  },
  'its description is copied': skill('skills/twin', { description: LEDGERS }),
  'a description is copied': skill('skills/copy', { description: 'Use for skills/tally.' }),
  "a plugin's skill breaks": skill('plugins/legal/skills/review', { description: '""' }),
  "another plugin's skill breaks": skill(`${SALES}/skills/forecast`, { name: 'Bad Name' }),
  'a skill is hidden': skill(`${SALES}/skills/quote`, { more: 'metadata:\n  internal: true\n' }),
  'a version moves': manifest({ version: '0.9.0' }),
  'another version moves': manifest({ version: '2.0.0' }, 'legal'),
  'a plugin gets a README': { 'plugins/legal/README.md': '# Legal\n' },
  'a plugin takes a name': manifest({ name: 'sales' }, 'legal'),
  'a manifest breaks': { [`${SALES}/.claude-plugin/plugin.json`]: '{ broken' },
  'a hook comes': { [`${SALES}/hooks/hooks.json`]: hooksJson('sh "${CLAUDE_PLUGIN_ROOT}/shared/terms.md"') },
  'an entry goes': marketplace(),
  'an entry leads nowhere': marketplace([entry(), entry('legal'), entry('gone')]),
  'a file is ignored': { '.gitignore': 'a.md\n' },
  'the root becomes a plugin': { '.claude-plugin/plugin.json': '{ "name": "top", "version": "1.0.0" }\n' },
  'evals name another skill': { 'skills/units/evals/evals.json': '{ "skill_name": "rates", "evals": [] }\n' },
  'a skill needs a server': skill('skills/deals', { more: 'metadata:\n  mcp-servers: crm\n' }),
  'owners go': { CODEOWNERS: '/skills/notes/ @acme/all\n' },
};
const CONFIGS = [
  {},
  config('rules: { "links/*": error, "plugin/*": error, "markdown/*": error }'),
  config('rules: { links/not-portable: warning, repo/unused-suppression: error }'),
  config('overrides: [{ skills: [tally, "plugins/sales"], rules: { "links/*": error } }]'),
  config('policy: { owners: true }'),
  config('policy: { forbid: [{ pattern: "pip install" }], files: [a.md] }'),
  config('package: { shared: true, exclude: [a.md] }'),
  config('hidden: [quote]\nexclude: [skills/rates]\ntargets: [claude-ai]'),
  config('servers: { crm: { command: crm } }\npackage: { exclude: [evals] }\nrules: { "evals/*": error }'),
  config('servers: { erp: { command: erp } }'),
];

const present = (files) => Object.fromEntries(Object.entries(files).filter(([, value]) => value !== null));
const filesWith = (names, settings) =>
  present(Object.assign({}, START, ...names.map((name) => CHANGES[name]), CONFIGS[settings]));

/** A work tree with the files `after`, over a commit of the files `before`. */
function changed(before, after) {
  const root = makeRepo();
  commit(root, before);
  writeFiles(root, Object.fromEntries(Object.keys(before).map((file) => [file, null])));
  writeFiles(root, after);
  return root;
}

const digestsOf = (repository) =>
  repository.locations.map((location) => digestOfFiles(repository.loadPackaged(location).files)).sort();
const comparable = ({ inherited, ...report }) => ({
  ...report,
  inherited: [...report.findings, ...report.older].filter((finding) => inherited.has(finding)),
});

async function compare([shared, added, settings, newSettings = settings]) {
  const before = filesWith(shared, settings);
  const root = changed(before, filesWith([...shared, ...added], newSettings));
  const base = await openRepository(makeRepo(before));
  const baseReport = await checkRepository(base);
  for (const onlyChanged of [true, false]) {
    const options = { onlyChanged, onlyNew: true };
    const head = await openRepository(root);
    const { report, revisions } = await checkSince(head, 'HEAD', options);
    const whole = await checkRepository(head, historyOf(revisions));
    // What was fixed is only known of the skills and plugins that changed.
    const expected = { ...compareFindings(whole, baseReport.findings, revisions, options), fixed: report.fixed };
    expect(comparable(report)).toEqual(comparable(expected));
    // Whatever is narrowed, each finding of the head is either reported or one that the base had.
    const kindOf = ({ rule, severity }) => `${severity} ${rule}`;
    const known = [...baseReport.findings, ...report.findings];
    for (const kind of new Set(whole.findings.map(kindOf))) {
      const count = (findings) => findings.filter((each) => kindOf(each) === kind).length;
      const rule = kind.split(' ')[1];
      expect(known.filter((each) => each.rule === rule).length, kind).toBeGreaterThanOrEqual(count(whole.findings));
    }
    // A file that git ignores is not in the commit, though a link to it may be.
    if (!before['.gitignore'])
      expect(revisions.pairs.flatMap((pair) => pair.before?.digest ?? []).sort()).toEqual(digestsOf(base));
  }
}

const settingsIndex = fc.nat(CONFIGS.length - 1);
const some = (maxLength) => fc.uniqueArray(fc.constantFrom(...Object.keys(CHANGES)), { maxLength });

test('random changes give the report of whole checks', async () => {
  const change = fc.tuple(some(3), some(4), settingsIndex, fc.option(settingsIndex, { nil: undefined, freq: 2 }));
  await fc.assert(fc.asyncProperty(change, compare), { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 40) });
});

test.each([
  ['a rule that looks around', [], ['a file outside comes'], 1],
  ['a rule that is raised', [], [], 0, 1],
  ['a comment that is no longer needed', ['a file outside comes'], ['it goes again'], 2],
  ['a rule over all skills', [], ['a name is taken by an earlier folder'], 0],
  ['a plugin whose only skill was invalid', ["a plugin's skill breaks"], ['a plugin gets a README'], 0],
  ['a name that is part of a token', ["a token has a skill's name in it"], ['its description is copied'], 0],
  ['a server that goes', ['a skill needs a server'], [], 8, 9],
  ['evals that are not packed', [], ['evals name another skill'], 8],
  ['a plugin at the root', [], ['the root becomes a plugin'], 1],
  ['an owner that goes', [], ['owners go'], 4],
  ['an edit that keeps the length', [], ['an edit of the same length'], 0],
])('and so does %s', (_title, ...change) => compare(change));

test('a skill that did not change is checked only once', async () => {
  const spy = vi.spyOn(engine, 'runRules');
  const root = changed(START, { ...START, 'skills/notes/a.md': 'two\n' });
  await checkSince(await openRepository(root), 'HEAD', { onlyChanged: true, onlyNew: true });
  const names = spy.mock.calls.flatMap(([{ kind, name }]) => (kind === 'skill' ? name : [])).sort();
  expect(names).toEqual(['forecast', 'notes', 'notes', 'quote', 'rates', 'review', 'tally', 'units']);
  spy.mockRestore();
});

test('a warning that a change causes in an untouched skill is new', async () => {
  const linking = skill('skills/a', { body: 'See [the other](../b/SKILL.md).\n' });
  const root = changed({ ...linking, ...skillsAt('skills/b') }, linking);
  const { report } = await checkSince(await openRepository(root), 'HEAD', { onlyChanged: true, onlyNew: true });
  expect(report.findings).toMatchObject([{ severity: 'warning', skill: 'a' }]);
});
