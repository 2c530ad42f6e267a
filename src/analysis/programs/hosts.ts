// The hosts that a text names.
import type { Mention } from './program.ts';

/** Other schemes, such as skill:// or s3://, are followed by a name that is no host. */
const SCHEME =
  /(?:\b|(?<=\\[nrt]))(?:https?|wss?|s?ftps?|ssh|git|rsync|smb|tcp|udp|socks\w{1,2}|grpcs?|smtps?|imaps?|ldaps?|amqps?|mqtts?|nats|postgres(?:ql)?|mysql|mariadb|mssql|sqlserver|mongodb|rediss?|neo4j|bolt)(?:\+\w{1,20})?$/i;
const URL_HOST = /:\\?\/\\?\/(?:[^\s/@"'`]{1,200}@)?([a-z0-9][a-z0-9.-]{0,252}|\[[\da-f:]{4,39}\])/gi;
/** These name XML vocabularies and licences, or the machine itself. */
const NOT_CONTACTED =
  /^(?:www\.w3\.org|schemas\.(?:openxmlformats\.org|microsoft\.com|android\.com|xmlsoap\.org)|purl\.org|ns\.adobe\.com|json-schema\.org|openoffice\.org|127\.0\.0\.1|0\.0\.0\.0)$/;
export const HOST = /(?:[a-z0-9][a-z0-9-]{0,62}\.){1,9}(?:[a-z]{2,24}|(?<=\d\.\d{1,3}\.\d{1,3}\.)\d{1,3})/.source;
/** As libraries and bash take a host with no URL around it. */
const BARE_HOST = new RegExp(
  `(?:(?:host(?:name)?["']? ?[:=] ?|(?:connection|connect|smtp(?:_ssl)?|ftp)\\(\\(?(?:\\d+, ?)?)["']|/dev/(?:tcp|udp)/)(${HOST})["':/]`,
  'gi',
);

const TOP = 'com|net|org|io|gov|edu|biz|xyz|eu|uk|de|fr|nl|ch|se|dk|fi|es|pt|cz|jp|kr|cn|tw|sg|au|nz|ca|br|mx|ru|za';
/** Files and properties end so too, as logo.ai and user.info do. These need a third label, a port or a path. */
const ALSO_A_WORD =
  'dev|ai|app|cloud|co|me|us|tv|gg|tech|info|online|site|systems|services|network|internal|intranet|corp|lan|cluster\\.local';
export const ANY_DOMAIN = new RegExp(`\\.(?:${TOP}|${ALSO_A_WORD})\\b|\\d\\.\\d+\\.\\d+\\.\\d`);
const LABEL = '(?:_?[A-Za-z0-9][A-Za-z0-9-]{0,62}\\.)';
const NAME = `${LABEL}{1,9}(?:${TOP})|${LABEL}{2,9}(?:${ALSO_A_WORD})|${LABEL}(?:${ALSO_A_WORD})(?=:\\d|/[a-z\\d])`;
/** Any other four numbers may be a version. */
const NUMBERS = /(?:10\.\d+|192\.168|172\.\d\d|\d+\.\d+(?=[\d.]{4,8}:\d))\.\d+\.\d+/.source;
/** Not inside a word or a path. After a part that is made at run time, it starts with its dot. */
const DOMAIN = new RegExp(
  `(?:(?<![\\w.$%\\\\-])(?<![^/]/)(?!\\.)|(?<=^-[a-z])|(?<=\\\\n|(?:^|\\s)\\\\{1,2})|(?<=(?:[\\uFDD5}]|%s|\\$\\w)[\\w-]{0,60})(?=\\.))(\\.?(?:${NAME})|${NUMBERS})(?![\\w(@-]|\\.\\w)`,
  'g',
);
/** Packages, properties, the labels of Kubernetes, mail addresses, endings such as co.uk, and a name that a loop repeats. */
const NO_HOST =
  /^@?(?:(?:com|org|net|io|javax?|android|self|this|scipy|socket|engine|asp)\.|.*(?:k8s|kubernetes)\.io\b|.*noreply\.)|^@[\w-]+\.(?:co\.)?\w+$|^(?:[a-z]{2}|gov|edu|ltd|plc)\.(?!io)\w\w$|(\.[\w-]+\.\w+)\1/;

/** Most texts have none, and `matchAll` makes a copy of its pattern. */
const matchesOf = (pattern: RegExp, text: string) => (text.search(pattern) === -1 ? [] : [...text.matchAll(pattern)]);

/** An address may also be one number, or in brackets. A single word is a machine of the user's own network. */
export function asHost(written: string): string | undefined {
  const host = written.toLowerCase().replace(/[.-]+$/, '');
  return /[.[]|^(?:\d{8,}|0x[\da-f]+)$/.test(host) && !NOT_CONTACTED.test(host) ? host : undefined;
}

/** The host of each URL in a text. `rest` is what follows it. */
export function urlsIn(text: string): (Mention & { rest: string })[] {
  return matchesOf(URL_HOST, text).flatMap(({ 0: whole, 1: written = '', index }) => {
    const scheme = SCHEME.exec(text.slice(Math.max(index - 40, 0), index))?.[0];
    const value = asHost(written);
    if (!scheme || !value) return [];
    return { value, offset: index - scheme.length, rest: text.slice(index + whole.length, index + whole.length + 300) };
  });
}

/** In code, where a name with dots is no host unless something marks it as one. */
export const hostsIn = (code: string): Mention[] => [
  ...urlsIn(code).map(({ value, offset }) => ({ value, offset })),
  ...matchesOf(BARE_HOST, code).flatMap(({ 1: written = '', index: offset }) => {
    const value = asHost(written);
    return value ? { value, offset } : [];
  }),
];

/**
 * In a string, a word of a command or a file of settings. Whatever has the form of a host is one, whichever program
 * gets it. One whose start is made at run time is `*.example.com`.
 */
export function hostsInValue(text: string): Mention[] {
  // Without a dot, only a URL has a host.
  if (!text.includes('.') && !text.includes('/')) return [];
  const marked = hostsIn(text);
  if (!ANY_DOMAIN.test(text)) return marked;
  const known = new Set(marked.map(({ value }) => value));
  const others = [...text.matchAll(DOMAIN)].flatMap(({ 0: written, index: offset }) => {
    const end = offset + written.length;
    const [before, after] = [text.slice(Math.max(offset - 2, 0), offset), text.slice(end, end + 2)];
    const isMail = before.endsWith('@') && !/^[:/]\S/.test(after);
    // Among words, draw.io and Amazon.com are names.
    const isName =
      /^\w+\.io$|^[A-Z][\w-]*\.\w+$/.test(written) &&
      !/^[:/]\w/.test(after) &&
      /\w \n|\n [\w(]/.test(`${before}\n${after}`);
    const value =
      isName || NO_HOST.test(isMail ? `@${written}` : written) ? undefined : asHost(written.replace(/^\./, '*.'));
    return value && !known.has(value) ? { value, offset } : [];
  });
  return marked.concat(others);
}
