import { expect, test } from 'vitest';
import { skillMd } from '../support/repo.ts';
import { findingsOf, notes, reportOf, saying } from './findings.ts';

const more = (line) => notes({ more: `${line}\n` });
const described = (description) => notes({ description });
const misspelt = ['warning yaml/misspelt-key SKILL.md:4'];
const mistyped = ['warning yaml/value-type SKILL.md:4'];
const control = ['warning yaml/control-character SKILL.md:4'];
const placeholder = ['warning description/placeholder SKILL.md:3'];
const pair = (first, second) => ({
  'a/java-queues/SKILL.md': skillMd({ name: 'java-queues', description: first }),
  'b/rust-queues/SKILL.md': skillMd({ name: 'rust-queues', description: second }),
});
const queues = (language) =>
  `Sends and receives messages with the ${language} client of our broker, and sets up topics. Use when code must publish an event or drain a queue.`;

test.each([
  ['an underscore', more('allowed_tools: Read'), misspelt],
  ['camel case', more('disableModelInvocation: true'), misspelt],
  ['a wrong letter', more('user-invokable: false'), misspelt],
  ['British spelling', more('licence: MIT'), misspelt],
  ["an agent's key for tools", more('tools: Read, Grep'), misspelt],
  ["an agent's list of tools", more('tools: [Bash]'), misspelt],
  ['tools beside allowed-tools', more('tools: Read\nallowed-tools: Read'), misspelt],
  ['swapped letters', more('modle: opus'), misspelt],
  ['a capital in a required key', notes(skillMd().replace('name:', 'Name:')), ['error spec/name SKILL.md:2']],
  [
    'a typo in a required key',
    notes(skillMd().replace('description', 'descripton')),
    ['error spec/description SKILL.md:3'],
  ],
  ['keys that are other words', more('agents: [a]\npath: b\nmode: c\ntools: d\ncontent: e\nversion: 1.0'), []],
  ['keys of clients', more('disable-model-invocation: true\nargument-hint: "[file]"'), []],
  ['a bare Bash among the tools', more('allowed-tools: Bash Read'), []],
  ['a hint in brackets', more('argument-hint: [file]'), mistyped],
  ['a hint in braces', more('argument-hint: {file}'), mistyped],
  ['a version that loses a zero', more('version: 2.10'), mistyped],
  ['a switch that is neither on nor off', more('user-invocable: flase'), mistyped],
  ['a dash from the wrong code page', more('compatibility: Python 3.9\u00963.12'), control],
  ['vertical tabs between quotes', more('compatibility: "a\vb\vc"'), control],
  ['DEL in a comment', more('# a\x7F'), control],
  ['a noncharacter', more('compatibility: a\uFFFF'), control],
  ['what YAML allows', more('compatibility: "a\tb\u00A0\\v 😀"'), []],
  ['a control character in the body', saying('a\vb'), []],
  ['TODO', described('"TODO: write this"'), placeholder],
  [
    'a generator’s prompt',
    described('"[TODO: Complete and informative explanation of what the skill does]"'),
    placeholder,
  ],
  ['angle brackets', described('<what it does>'), placeholder],
  ['"goes here"', described('Description goes here'), placeholder],
  ['a skill about TODO comments', described('TODO comments become issues. Use when asked to clear them.'), []],
  ['a short description in Chinese', described('整理'), []],
  ['no occasion', described('Lists the actions of a meeting.'), ['notice description/no-trigger SKILL.md:3']],
  ['no occasion, in German', described('Listet die Aufgaben einer Besprechung auf.'), []],
  [
    'a copied description',
    pair(queues('Java'), queues('Java').replace('our', 'this')),
    ['notice description/similar SKILL.md:3'],
  ],
  ['descriptions that differ in their subject', pair(queues('Java'), queues('Rust')), []],
  ['500 lines', saying('Next.\n'.repeat(500)), []],
  ['501 lines', saying('Next.\n'.repeat(501)), ['warning budget/instructions SKILL.md:1']],
  [
    'too many lines and tokens',
    saying(`${'word '.repeat(20)}\n`.repeat(600)),
    ['warning budget/instructions SKILL.md:1'],
  ],
  ['tokens within the error of the estimate', saying('word '.repeat(4300)), ['notice budget/instructions SKILL.md:1']],
  ['few lines of much Japanese', saying('会議'.repeat(4000)), ['warning budget/instructions SKILL.md:1']],
  ['a when_to_use that is cut', more(`when_to_use: ${'Always. '.repeat(200)}`), ['notice budget/metadata SKILL.md:4']],
])('%s', async (_title, files, expected) => {
  expect(await findingsOf(files)).toEqual(expected);
});

test.each([
  ['claude-ai', more('disable-model-invocation: true'), ['error client/refused SKILL.md:4']],
  ['claude-ai', described('Use when adding a <Card> to the notes.'), ['error client/refused SKILL.md:3']],
  ['claude-ai', more('author: Ada'), []],
  ['claude-code', more('disable-model-invocation: true'), []],
  ['codex', more('disable-model-invocation: true'), ['warning client/ignored-key SKILL.md:4']],
  ['copilot', more('allowed-tools: Read'), ['notice client/ignored-key SKILL.md:4']],
  ['gemini', more('license: MIT'), []],
  ['gemini', notes(`\uFEFF${skillMd()}`), ['error client/refused SKILL.md:1', 'warning yaml/bom SKILL.md:1']],
  ['mcp', described('"Use when\n  asked"'), ['error client/refused SKILL.md:3']],
])('with the target %s (%#)', async (target, files, expected) => {
  expect(await findingsOf(files, { targets: [target] })).toEqual(expected);
});

test('a finding names the real value and what to type', async () => {
  const { findings } = await reportOf(more('argument-hint: [file]\nAllowed-Tools: Read'));
  expect(findings.map(({ message, help }) => [message, help])).toEqual([
    ['YAML reads argument-hint as a list, and clients expect text', 'argument-hint: "[file]"'],
    ['Clients read "allowed-tools", and pass over "Allowed-Tools"', 'Rename the key to allowed-tools'],
  ]);
});

test.each([
  [described('"Use for a "final" list"'), 'The " before this ends the value'],
  [described("'Use when it's asked'"), "The ' before this ends the value"],
  [described('"Use in C:\\Users"'), 'a backslash starts an escape'],
  [described('> Use when asked'), 'must start on the next line'],
  [notes(skillMd().replaceAll('---', '—')), 'exactly three plain dashes'],
  [notes(skillMd().replace(/^/gm, '  ')), 'exactly three plain dashes'],
])('frontmatter that needs a guess gets its cause, and no fix: %#', async (files, cause) => {
  expect((await reportOf(files)).findings).toMatchObject([{ message: expect.stringContaining(cause), fixable: false }]);
});
