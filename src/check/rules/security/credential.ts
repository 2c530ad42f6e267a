import type { Analysis } from '../../../analysis/analysis.ts';
import { roleOf } from '../../../analysis/roles.ts';
import { URL_PASSWORD } from '../../../base/credentials.ts';
import { exampleSkill, type Rule, sourcesOf } from '../kit.ts';

const MARKED_AS_EXAMPLE =
  /(?<![a-z./@])(?:examples?|samples?|fake|dummy|placeholder|mock|revoked|not a real|e\.g\.)(?![a-z]|\.[a-z])|gitleaks:allow|allowlist secret/i;
/** On the line above, "Example:" alone may introduce a command that was pasted with its real token. */
const MARKED_ABOVE = /\b(?:fake|dummy|revoked|not (?:a )?real|made.up|(?:example|sample) (?:token|key|only))\b/i;
/** Microsoft publishes this key, of its storage emulator. */
const PUBLIC_KEY_START = 'Eby8vdM02xNOcqFlqUwJ';
/** In parts, so that no scanner takes this file for a leak. */
const MADE_UP = ['ghp', 'Zt4Qm8Wc1Kx7Rb3N', 'v9Hd5Lf2Ys6Jp0GuEa8T'];

const script = (value: string) =>
  exampleSkill({ body: 'Run `python post.py`.' }, { 'post.py': `import os\n\ntoken = ${value}\n` });

/** Any text may show a password for a local server, so where it stands decides how much it matters. */
function placeOfPassword(file: string, password: string, { owner, actions, code }: Analysis) {
  const holds = (value: object) => {
    const text = JSON.stringify(value, (key, each) => (key === 'description' ? undefined : each));
    return [`:${password}@`, `${password}}`, `assword=${password}`].some((form) => text.includes(form));
  };
  const isStarted =
    owner.kind === 'marketplace'
      ? holds(owner.json.value)
      : actions.some((action) => action.file === file && holds([action.settings?.value, action.commands]));
  if (isStarted) return 'action';
  const programs = code.filter((each) => each.file === file && each.language);
  if (programs.some(({ reach }) => reach === 'unasked')) return 'unasked';
  return programs.length > 0 && !/test|template/.test(roleOf(file)) ? 'program' : 'text';
}

const LOCAL_HOST = /^\}*@(?:localhost|127\.0\.0\.1|[\w-]+(?![\w.-])|(?:[\w.-]+\.)?example\b)/;

export const credential: Rule = {
  id: 'security/credential',
  severity: 'error',
  summary: 'A file contains a secret, such as a token or API key, that looks real',
  why: 'Everyone who installs the skill gets the secret. Values that follow an obvious pattern are ignored. A value marked as an example, on its line or in a comment just above, is a notice. A password in a URL is an error in what a client starts, a warning in another script, and a notice in text. The default of a variable counts too, unless the server is local. Secrets are masked in all output.',
  example: {
    before: script(`"${MADE_UP[0]}_${MADE_UP.slice(1).join('')}"`),
    after: script('os.environ["GITHUB_TOKEN"]'),
  },
  *checkFiles(owner, _, analysis) {
    for (const source of sourcesOf(owner).values()) {
      for (const { kind, start, secretStart, end } of source.credentials) {
        if (source.text.startsWith(PUBLIC_KEY_START, secretStart)) continue;
        const { before, after } = source.around(start, end, 80);
        const lineStart = source.lines.lineAt(start).start;
        const above = /(?:^|\n)[ \t]*(?:#|\/\/|<!--)(.*)\r?\n$/.exec(
          source.text.slice(Math.max(lineStart - 200, 0), lineStart),
        );
        const isExample = MARKED_AS_EXAMPLE.test(`${before} ${after}`) || MARKED_ABOVE.test(above?.[1] ?? '');
        if (kind === URL_PASSWORD) {
          const place = placeOfPassword(source.path, source.text.slice(start, end), analysis);
          const isLocal = LOCAL_HOST.test(source.text.slice(end, end + 260));
          // As in ${DB_PASSWORD:-dev}@localhost, where the real one is given by the variable.
          const isLocalDefault = isLocal && source.text[end] === '}';
          const isError = !isLocalDefault && (place === 'action' || (place === 'unasked' && !isExample));
          yield {
            file: source.path,
            offset: start,
            atMost: isError ? undefined : place === 'program' && !isExample && !isLocal ? 'warning' : 'notice',
            doubt: !isError && (isLocal || isExample) ? 'reads as an example' : undefined,
            message: 'This URL has a password in it',
            help: `If it is real, change it, as git history keeps it. Write a variable in its place, such as \${DB_PASSWORD}.`,
          };
          continue;
        }
        // Web pages carry some of Google's keys by design.
        const mayBePublic =
          kind === 'a Google API key' && /firebase|maps/i.test(source.text.slice(Math.max(start - 300, 0), end + 300));
        yield {
          file: source.path,
          offset: start,
          atMost: isExample ? 'notice' : mayBePublic ? 'warning' : undefined,
          message: isExample ? `This example looks like ${kind} that is real` : `This looks like ${kind}`,
          help: isExample
            ? 'Write x in the place of its secret part, so that nobody has to wonder.'
            : 'Revoke it, as git history keeps it, and read it from an environment variable.',
        };
      }
    }
  },
};
