// The plugins whose range for another one a plan leaves.
import { dependenciesOf } from '../plugin/plugin.ts';
import { metBy } from '../plugin/ranges.ts';
import type { Repository } from '../repo/repository.ts';
import type { Bumps } from '../schemas/bumps.ts';
import type { Plan } from './plan.ts';

export function outgrownRanges({ plugins, taggedVersions }: Repository, { bumps }: Plan): Bumps['warnings'] {
  return plugins.flatMap((dependant) => {
    const homes = dependant.entries.map(({ json }) => json);
    const warnings = dependenciesOf(dependant).flatMap(({ name, marketplace, range }) => {
      const bump = bumps.find(
        ({ state: { owner } }) =>
          owner.kind === 'plugin' &&
          owner.outline.entries.some(
            ({ name: listed, json }) =>
              listed === name && homes.includes(json) && (marketplace ?? json.value.name) === json.value.name,
          ),
      );
      if (!bump || !range) return [];
      const [was, now] = [bump.state.owner.version ?? '', bump.version].map((version) =>
        metBy(range, version, () => taggedVersions(name)),
      );
      if (was !== 'current' || now === 'current') return [];
      const effect = now === 'tag' ? `its users keep an older ${name}` : 'Claude Code will no longer load it';
      const message = `It depends on ${name} at "${range}", which ${bump.version} is outside of, so ${effect}`;
      return { name: dependant.name, message, help: 'Change the range once it works with the new version.' };
    });
    // A manifest and its entry may both state the range.
    return [...new Map(warnings.map((each) => [each.message, each])).values()];
  });
}
