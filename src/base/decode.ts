import { isUtf8 } from 'node:buffer';

export type Encoding = 'UTF-8' | 'UTF-16' | 'unknown';

const UTF_16_BY_MARK: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

export const isUtf16 = (bytes: Buffer) => bytes.toString('hex', 0, 2) in UTF_16_BY_MARK;

/** UTF-16 after its byte order mark, and else UTF-8, whose mark stays in the text. What cannot be decoded is U+FFFD. */
export function decodeText(bytes: Buffer): { text: string; encoding: Encoding } {
  const utf16 = UTF_16_BY_MARK[bytes.toString('hex', 0, 2)];
  const text = utf16 ? new TextDecoder(utf16).decode(bytes) : bytes.toString();
  const isText = !text.includes('\0') && (utf16 ? bytes.length % 2 === 0 : isUtf8(bytes));
  return { text, encoding: !isText ? 'unknown' : utf16 ? 'UTF-16' : 'UTF-8' };
}

/** Undoes the percent-escapes of a URL's path. One with a stray `%` stays as it is. */
export function decodePath(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
