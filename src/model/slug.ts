import { fingerprint } from './fingerprint.ts';

const MAX_READABLE_LENGTH = 40;
const PLAIN = /^[a-z0-9]+(-[a-z0-9]+)*$/;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/;

/**
 * A part of a file name for any text. Different texts get different slugs, on case-insensitive disks too:
 * a plain name has no underscore, and every other ends in one and a fingerprint of the exact text.
 * No slug holds a dot, so dots can join several.
 *
 * @example
 * slug('quay-2'); // 'quay-2'
 * slug('../Quay 2'); // 'quay-2_' and sixteen hex digits
 */
export function slug(text: string): string {
  if (text.length <= MAX_READABLE_LENGTH && PLAIN.test(text) && !WINDOWS_DEVICE.test(text)) return text;
  const words = text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return `${words?.join('-').slice(0, MAX_READABLE_LENGTH) ?? ''}_${fingerprint(text)}`;
}
