export const LEVELS = ['patch', 'minor', 'major'] as const;
export type Level = (typeof LEVELS)[number];

const NUMBER = String.raw`(0|[1-9]\d{0,14})`;
const LABELS = String.raw`[\dA-Za-z-]+(?:\.[\dA-Za-z-]+)*`;
const SEMVER = new RegExp(String.raw`^(v?)${NUMBER}\.${NUMBER}\.${NUMBER}(?:-(${LABELS}))?(?:\+${LABELS})?$`);

/** Also with a v in front, which is kept. */
export const isSemver = (version: string) => version.length <= 100 && SEMVER.test(version);

/** A pre-release only counts on, unless a person chose the level. Then it is released, as with `npm version`. */
export function raise(version: string, level: Level, { isChosen = false } = {}): string {
  const [, v, ...parts] = SEMVER.exec(version) ?? [];
  const [numbers, stage] = [parts.slice(0, 3).map(Number), parts[3]];
  if (stage && !isChosen) {
    const count = /(?<=^|\.)\d{1,15}$/.exec(stage);
    return `${v}${numbers.join('.')}-${count ? stage.slice(0, count.index) + (Number(count[0]) + 1) : `${stage}.1`}`;
  }
  const at = 2 - LEVELS.indexOf(level);
  const step = stage && numbers.slice(at + 1).every((number) => number === 0) ? 0 : 1;
  return v + numbers.map((number, index) => (index < at ? number : index === at ? number + step : 0)).join('.');
}

/** The first of the three numbers that differs. */
export function levelBetween(before: string, after: string): Level {
  const [was, now] = [before, after].map((version) => version.replace(/^v/, '').split('.'));
  return was?.[0] !== now?.[0] ? 'major' : was?.[1] !== now?.[1] ? 'minor' : 'patch';
}

/** Whether `after` is a later patch of `before`, and neither is a pre-release. */
export function isPatchOf(before = '', after = ''): boolean {
  const [was, now] = [before, after].map((version) => SEMVER.exec(version));
  if (!was || !now || was[5] || now[5]) return false;
  return levelBetween(before, after) === 'patch' && Number(now[4]) > Number(was[4]);
}
