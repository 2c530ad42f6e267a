// What a file is for, as its path tells. What runs a file says more, and comes first.
import { oncePerText } from '../base/once.ts';
import { isMarkdown } from '../skill/file-kinds.ts';
import { languageOfEnding } from './programs/language.ts';

export type Role = 'instructions' | 'program' | 'settings' | 'data' | 'template' | 'test' | 'people';

const CUSTOMARY = 'README|LICEN[CS]E|NOTICE|COPYING|CHANGELOG|CONTRIBUTING|THIRD.PARTY';

/** The first that matches. Each looks for whole words, so resample.py is no sample. */
// biome-ignore format: a table
const ROLES: [role: Role, path: RegExp][] = [
  ['test', /^(?!references?\/)(?:.*\/)?(?:tests?|__tests__|evals?|(?:__)?fixtures?(?:__)?|testdata)\//i],
  ['test', /(?:^|\/)(?:test_[^/]*\.(?!md)\w+|conftest\.py)$|[._-](?:test|spec)\.(?!md)\w+$|\.bats$/],
  ['template', /(?:^|\/)(?:templates?|examples?|samples?|snippets|boilerplate)\/|(?:^|\/)assets\/(?!.*\.json$)/i],
  ['template', /(?<![a-z])(?:templates?|tmpl)(?![a-z])[^/]*$|(?<![a-z])(?:examples?|samples?|invalid|broken|malformed)(?![a-z])[^/]*(?<!\.md)$/i],
  // In small letters, security.md or claude-api.md is a topic like any other.
  ['people', new RegExp(`(?:^|/)(?:${CUSTOMARY}|SECURITY|AGENTS|CLAUDE|SOURCES|SPEC|JOURNAL)(?:[_-][\\w-]*|S)?(?:\\.[\\w-]+)*$`)],
  ['people', new RegExp(`(?:^|/)(?:${CUSTOMARY})(?:[._-](?:[a-z]{2}|notices|licenses))*\\.(?:md|txt|rst)$`, 'i')],
  ['settings', /(?:^|\/)(?:\.|(?:plugin|gemini-extension|package(?:-lock)?|[jt]sconfig)\.json$|[\w.-]*\.lock$)/],
];

/** Outside a string, as in `def {{ name }}():` or `"port": <PORT>`. Such a file is a template, whatever its name. */
export const hasSlots = (text: string) =>
  /^[^"'#\n]{0,200}(?:"[\w-]{1,50}": ?)?(?:\{\{ ?[\w.]+ ?\}\}|\{% |<%|\$\{\w+\}|<[A-Z_]{3,40}>)/m.test(text);

export const roleOf = oncePerText((path): Role => {
  const role = ROLES.find(([, pattern]) => pattern.test(path))?.[0];
  return role ?? (isMarkdown(path) ? 'instructions' : languageOfEnding(path) ? 'program' : 'data');
}, 1000);
