import { expect, test } from 'vitest';
import { readShell, statementsOf } from '../../src/analysis/programs/shell.ts';

const nested = (depth) => `${'echo $('.repeat(depth)}curl https://api.acme.io${')'.repeat(depth)}`;

test('shell code with 20 substitutions inside each other is read, and with more it is a gap', () => {
  expect(readShell(nested(20).concat('\n').repeat(3))).toMatchObject({
    gaps: [],
    hosts: expect.arrayContaining([expect.objectContaining({ value: 'api.acme.io' })]),
  });
  expect(readShell(nested(21)).gaps).toMatchObject([{ reason: 'limit' }]);
  expect(statementsOf(nested(21))).toBeUndefined();
});
