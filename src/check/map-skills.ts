import { overlap } from '../base/overlap.ts';
import { withSecondThread } from '../base/second-thread.ts';
import type { Location } from '../repo/discover.ts';
import type { FileSource } from '../repo/file-source.ts';
import type { Repository } from '../repo/repository.ts';
import type { Skill } from '../skill/skill.ts';

export type OnProgress = (step: string, done: number, total: number) => void;

/** Fewer skills are done before a thread has started. */
const SKILLS_FOR_A_THREAD = 30;
/** Of the skills that wait for the second thread. */
const MOST_WAITING = { items: 200, bytes: 16 * 1024 * 1024 };

/** Loads each skill for `work`, and gives the results in order. */
export function mapSkills<T>(
  repository: Repository,
  locations: readonly Location[],
  work: (skill: Skill, location: Location) => Promise<T>,
  onProgress?: OnProgress,
  read?: FileSource['read'],
): Promise<T[]> {
  const results = new Array<T>(locations.length);
  let done = 0;
  const all = async () => {
    await overlap(locations.entries(), MOST_WAITING, ([index, location]) => {
      const skill = repository.loadPackaged(location, read);
      return {
        bytes: skill.files.reduce((sum, file) => sum + file.bytes.length, 0),
        work: work(skill, location).then((result) => {
          results[index] = result;
          onProgress?.('Checking skills', ++done, locations.length);
        }),
      };
    });
    return results;
  };
  return withThreadFor(locations.length, all);
}

export const withThreadFor = <T>(count: number, job: () => Promise<T>) =>
  count < SKILLS_FOR_A_THREAD ? job() : withSecondThread(job);
