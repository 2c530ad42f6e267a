import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkRepository } from '../../src/check/check-repository.ts';
import { readSettings } from '../../src/repo/config-file.ts';
import { memorySource } from '../../src/repo/memory.ts';
import { repositoryOver } from '../../src/repo/repository.ts';
import { treeOver } from '../../src/repo/tree.ts';
import { saying } from './findings.ts';

const SEEDED = { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 100) };
const pieces = (maxLength, ...units) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength });

async function findingsOf(rule, body, others = {}) {
  const files = Object.entries(saying(body, others));
  const tree = treeOver(
    memorySource(files.map(([path, text]) => ({ path, bytes: Buffer.from(text), executable: false }))),
    '/memory',
  );
  const { findings } = await checkRepository(await repositoryOver(tree, await readSettings(tree)));
  return findings.filter((finding) => finding.rule === rule);
}

const python = (text) => findingsOf('scripts/syntax', 'Use a.py.', { 'a.py': text });

test('a name of characters that take two code units is sound, wherever it stands', async () => {
  for (const lead of ['', '\n']) expect(await python(`${lead}${'𠮷'.repeat(300)} = 1\n`)).toEqual([]);
});

test('sound Python passes with any line ends, and one open bracket is found', async () => {
  const statement = fc.constantFrom(
    'a = "語😀"',
    'def f[T](a: T, /, *b, **c) -> T:\n    return a',
    'async def g():\n    async with a as b:\n        await b',
    'match a:\n    case [b, *_] if b:\n        pass',
    'print(f"{a!r:>{3}} {"b"}")',
    'b = """\n) (\n"""',
    'c = 1 + \\\n    2',
    '# (',
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(statement, { maxLength: 6 }),
      fc.nat(6),
      fc.constantFrom('\n', '\r\n', '\r'),
      async (lines, at, end) => {
        const textOf = (all) => `${all.join('\n')}\n`.replaceAll('\n', end);
        expect(await python(textOf(lines))).toEqual([]);
        expect(await python(textOf(lines.toSpliced(at, 0, 'd = (1,')))).toHaveLength(1);
      },
    ),
    SEEDED,
  );
});

test('any text as Python gives at most one finding, and leaves the parser sound', async () => {
  const text = pieces(
    400,
    ...'([{"\'\\:\t\n\0😀'.split(/(?:)/u),
    'f"{',
    '"""',
    'if a:\n ',
    'from .a import ',
    'sys.path.append(',
    '__file__',
    'os.',
  );
  const deep = Array.from({ length: 450 }, (_, depth) => `${' '.repeat(depth)}if a:\n`).join('');
  await fc.assert(
    fc.asyncProperty(text, async (each) => {
      expect((await python(each)).length).toBeLessThan(2);
      expect(await python('a = 1\n')).toEqual([]);
    }),
    { ...SEEDED, examples: [[deep], ['('.repeat(50_000)], ['f"{'.repeat(2000)]] },
  );
});

test('a JSON file is reported exactly when JSON.parse refuses it', async () => {
  const damage = fc.constantFrom('', ',', '"', '}', ']', '\\', "'", 'x');
  await fc.assert(
    fc.asyncProperty(fc.json({ maxDepth: 3 }), fc.nat(), damage, async (json, place, added) => {
      const at = place % (json.length + 1);
      const text = json.slice(0, at) + added + json.slice(at);
      const isSound = await Promise.try(JSON.parse, text).then(
        () => true,
        () => false,
      );
      expect(await findingsOf('package/invalid-json', 'Go.', { 'a.json': text })).toHaveLength(isSound ? 0 : 1);
    }),
    { ...SEEDED, examples: [['['.repeat(100_000), 0, '']] },
  );
});

test('an HTML link is found at its destination, whatever is around it', async () => {
  const attribute = fc.constantFrom(
    '',
    ' alt="a b"',
    " title='gone.png'",
    '\n  width=20',
    ' data-src="b.png"',
    ' hidden',
  );
  const tag = fc.constantFrom(['img', 'src'], ['a', 'href'], ['IMG', 'SRC'], ['source', 'src']);
  const around = pieces(4, 'a ', '<p>', '</p>', '語 ', '**b** ', '<br/>');
  await fc.assert(
    fc.asyncProperty(
      around,
      tag,
      attribute,
      fc.constantFrom('"', "'", ''),
      attribute,
      async (before, [name, key], first, quote, last) => {
        const body = `${before}<${name}${first} ${key}=${quote}gone.png${quote}${last}>`;
        const [{ excerpt }, ...others] = await findingsOf('links/missing-file', body);
        expect(excerpt.text.slice(0, excerpt.index).endsWith(`${key}=${quote}`)).toBe(true);
        expect(others).toEqual([]);
        expect(await findingsOf('links/missing-file', `\`\`\`html\n${body}\n\`\`\``)).toEqual([]);
      },
    ),
    SEEDED,
  );
});
