import { expect, test } from 'vitest';
import { checkJson } from '../support/cli.ts';
import { makeRepo, skillMd } from '../support/repo.ts';
import { buildRelease, oneSkill } from './outcomes.ts';

test('a script that git ignores is a gap where it exists, and leaves the index as any other clone builds it', async () => {
  const files = {
    '.gitignore': 'local.sh\n',
    ...oneSkill(skillMd({ name: 'notes', body: 'Run `sh scripts/local.sh`.' })),
  };
  const [mine, clone] = [makeRepo({ ...files, 'skills/notes/scripts/local.sh': 'date\n' }), makeRepo(files)];
  expect((await checkJson(mine)).gaps).toMatchObject([{ reason: 'left-out' }]);
  expect((await buildRelease(mine)).index.skills).toEqual((await buildRelease(clone)).index.skills);
});
