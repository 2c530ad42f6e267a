export interface Credential {
  /** With its article: "a GitHub token". */
  kind: string;
  start: number;
  /** Where its secret part starts, after the prefix that every credential of its kind has. */
  secretStart: number;
  end: number;
}

/** The kind, its public prefix and its secret. Only shapes that their issuers document: a guess would raise false alarms. */
const SHAPES: [kind: string, prefix: RegExp, secret: RegExp][] = [
  ['a GitHub token', /gh[pousr]_/, /[A-Za-z0-9]{36,255}/],
  ['a GitHub token', /github_pat_/, /\w{70,255}/],
  ['a GitLab token', /glpat-/, /[\w.-]{19,255}\w/],
  ['an AWS access key', /A[KS]IA/, /[A-Z0-9]{16}(?![\w+/])/],
  ['an AWS secret key', /(?:secret_access_key|SECRET_ACCESS_KEY)["']? {0,3}[=:] {0,3}["']?/, /[\w+/]{40}(?![\w+/])/],
  ['an Anthropic key', /sk-ant-[a-z]{3,5}\d\d-/, /[\w-]{40,255}/],
  ['an OpenAI key', /sk-(?:proj|svcacct|admin)-/, /[\w-]{40,255}/],
  ['an OpenRouter key', /sk-or-v1-/, /[0-9a-f]{64}/],
  ['an API key', /sk-/, /[A-Za-z0-9]{32,255}/],
  ['a Slack token', /xox[abeprs]-/, /\d[A-Za-z0-9-]{30,255}/],
  ['a Slack webhook', /hooks\.slack\.com\/services\//, /T[A-Z0-9]{8,12}\/B[A-Z0-9]{8,12}\/[A-Za-z0-9]{24}/],
  ['a Google API key', /AIza/, /[\w-]{35}(?![\w+/-])/],
  ['a Google client secret', /GOCSPX-/, /[\w-]{28}/],
  ['a Stripe key', /[sr]k_live_/, /[A-Za-z0-9]{24,255}/],
  ['an npm token', /npm_/, /[A-Za-z0-9]{36}(?!\w)/],
  ['a PyPI token', /pypi-AgEIcHlwaS5vcmc/, /[\w-]{50,1000}/],
  ['a Hugging Face token', /hf_/, /[A-Za-z0-9]{34}(?!\w)/],
  ['a SendGrid key', /SG\./, /[\w-]{22}\.[\w-]{43}/],
  ['an Azure key', /AccountKey=/, /[A-Za-z0-9+/]{86}==/],
  [
    'a private key',
    /BEGIN [A-Z ]{0,12}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn]){1,40}/,
    /[A-Za-z0-9+/]{40}[A-Za-z0-9+/=\s\\]{20,13000}/,
  ],
];

const ANY_SHAPE = new RegExp(SHAPES.map(([, prefix, secret]) => `${prefix.source}(${secret.source})`).join('|'), 'y');

/** A part of each prefix, found from its rarest character. This passes over clean text several times faster. */
const HINT =
  /_(?:(?<=gh[pousr]_|github_pat_|k_live_|npm_|hf_)|access_key|ACCESS_KEY)|-(?:(?<=glpat-|[^aeiu]sk-|^sk-|xox.-|SPX-)|AgEI)|I(?:(?<=A[KS]I)A|za|VATE KEY)|G\.(?<=SG.)|Key=|k\.com\/s/g;
/** No prefix starts further than this before its hint. */
const HINT_REACH = 24;

/** Placeholders repeat a character, count upwards or spell a word. Random text of this length all but never does. */
function isPatterned(secret: string): boolean {
  const head = secret.slice(0, 100);
  // Key files have runs of zero bytes, which Base64 writes as A.
  if (/([^A\s])\1{5}|A{16}/.test(head) || new Set(head).size < 8) return true;
  if (/example|sample|placeholder|redacted|changeme|dummy|qwerty|abc123|a1b2c3/i.test(head)) return true;
  if (/YOUR|[Yy]our[A-Z_-]|FAKE|[Ff]ake[A-Z_-]|[_-]here$/.test(head)) return true;
  const lower = head.toLowerCase();
  for (let i = 1, run = 1; i < lower.length; i++) {
    run = lower.charCodeAt(i) === lower.charCodeAt(i - 1) + 1 ? run + 1 : 1;
    if (run === 6) return true;
  }
  return false;
}

/** Whatever has the shape of a credential. The slow pattern is tried only just before a hint, and once at each place. */
function* shapesIn(text: string): Iterable<RegExpExecArray> {
  for (let at = 0; ; ) {
    HINT.lastIndex = at;
    const hint = HINT.exec(text)?.index;
    if (hint === undefined) return;
    for (at = Math.max(at, hint - HINT_REACH); at <= hint; ) {
      ANY_SHAPE.lastIndex = at;
      const match = ANY_SHAPE.exec(text);
      at += match ? match[0].length : 1;
      if (match) yield match;
    }
  }
}

export const URL_PASSWORD = 'a password in a URL';

/** As in postgresql://app:PASSWORD@host. A password may have an @ or a # of its own, and a user may be ${NAME:-app}. */
const USER_AND_PASSWORD =
  /(?<=\w):\\?\/\\?\/(?:\$\{\w+:[^\s{}]{0,99}\}|(?!\$\{\w+:)[^\s"'`:/?#]){0,200}:([^\s"'`/?\\]{1,256})(?=@[\w[$<{])/g;
/** In the URL of a database, where no path has an @ after anything but a port, it may have a / or a ? too. */
const DATABASE_PASSWORD =
  /:\/\/(?<=(?:postgres(?:ql)?|mysql|mariadb|mongodb|redis|amqp)s?(?:\+\w{1,20})?:\/\/)[\w-]{0,99}:(?!\d*[/?]|[^/?@]{0,30}port\b)([^\s"'`@\\]{1,256})(?=@[\w[$<{])/gi;
/** As in http://localhost:3000#ann@example.com. */
const PORT_AND_FRAGMENT = /\/(?:localhost|[\w-]+(?:\.[\w-]+)+):\d+#/;
/** As in jdbc:mysql://host/db?password=PASSWORD. */
const PASSWORD_PARAMETER = /password=(?<=:\\?\/\\?\/[^\s"'`]{1,500}[?&;]password=)([^\s"'`&;\\]{1,256})/gi;
/** The default of a variable is published as any other text is. */
const DEFAULT = /^(?:\$\{\w+:?[-=])+([^{}]+)(\}+)$/;
const STAND_IN =
  /^\$[A-Za-z_(]|^\$\d$|^[<{]|\$\{|\{.*\}|^%(?:\w+%|\(\w+\)s|[sv])$|<.*>|^\[.*\]$|^[x*.…•_-]+$|^[A-Z]+(?:_[A-Z]+)+$|^(?:my|your|the|db|app|user|api|access)?[_-]?(?:pass(?:wd|word)?|pwd?|secret|token|key|pat)$|^your[_-]|changeme|redacted|placeholder|^x-oauth-basic$/;

function* passwordsIn(text: string): Iterable<Credential> {
  const matches = [
    ...(text.includes('@') ? [...text.matchAll(USER_AND_PASSWORD), ...text.matchAll(DATABASE_PASSWORD)] : []),
    ...(text.includes('assword=') ? text.matchAll(PASSWORD_PARAMETER) : []),
  ];
  let end = 0;
  for (const { 0: whole, 1: written = '', index } of matches.sort((a, b) => a.index - b.index)) {
    if (index < end) continue;
    const [, password = written, braces = ''] = DEFAULT.exec(written) ?? [];
    end = index + whole.length - braces.length;
    // Without a fragment, or the marks around a #NAME#.
    const bare = password.replace(/#[a-z-]*$|^#+/g, '');
    if (!bare || STAND_IN.test(bare) || STAND_IN.test(bare.toLowerCase())) continue;
    // A port, before a list of addresses or a fragment.
    if (/^\d+[,;|)\]]/.test(password) || PORT_AND_FRAGMENT.test(whole)) continue;
    yield { kind: URL_PASSWORD, start: end - password.length, secretStart: end - password.length, end };
  }
}

/** The credentials in a text that look real, in order. */
export function findCredentials(text: string): Credential[] {
  const found: Credential[] = [];
  for (const match of shapesIn(text)) {
    const shape = match.findIndex((group, index) => index > 0 && group !== undefined);
    const [start, end, secret = ''] = [match.index, match.index + match[0].length, match[shape]];
    const before = text.slice(Math.max(start - 3, 0), start);
    const isInsideWord = /[A-Za-z0-9]$/.test(before) && !/(\\[nrt]|%[0-9A-F]{2})$/.test(before);
    if (isInsideWord || isPatterned(secret)) continue;
    found.push({ kind: SHAPES[shape - 1]?.[0] ?? '', start, secretStart: end - secret.length, end });
  }
  const shaped = [...found];
  let next = 0;
  for (const password of passwordsIn(text)) {
    while ((shaped[next]?.end ?? Number.POSITIVE_INFINITY) <= password.start) next++;
    if (!((shaped[next]?.start ?? Number.POSITIVE_INFINITY) < password.end)) found.push(password);
  }
  return found.sort((a, b) => a.start - b.start);
}

/** Puts stars in the place of each secret. The text keeps its length and its lines. */
export function maskCredentials(text: string, credentials = findCredentials(text)): string {
  let [masked, from] = ['', 0];
  for (const { secretStart, end } of credentials) {
    masked += text.slice(from, secretStart) + text.slice(secretStart, end).replace(/\S/g, '*');
    from = end;
  }
  return masked + text.slice(from);
}
