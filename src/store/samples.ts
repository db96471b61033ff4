import { existsSync, readdirSync } from 'node:fs';
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { messageOf, UsageError } from '../model/errors.ts';
import { decodeSample, encodeSample, type StoredSample } from '../truth/sample/sample-file.ts';
import { readInput, shownPath } from './input-file.ts';

const EXTENSION = '.sample';

export const isSampleFile = (file: string): boolean => file.endsWith(EXTENSION);

/** A sample lies beside the picture that it shows. */
export const sampleFileOf = (picture: string): string => picture.replace(/\.picture\.png$/, EXTENSION);

/** Evidence is whole without them. */
export const samplesIn = (directory: string): string[] =>
  existsSync(directory) ? readdirSync(directory).filter(isSampleFile) : [];

/** @param quality Brotli's, up to 11. */
export const sampleBytes = (stored: StoredSample, quality = 1): Uint8Array =>
  brotliCompressSync(encodeSample(stored), { params: { [constants.BROTLI_PARAM_QUALITY]: quality } });

export function readSample(path: string): StoredSample {
  try {
    return decodeSample(brotliDecompressSync(readInput(path)));
  } catch (error) {
    throw new UsageError(`${shownPath(path)} cannot be read as a sample: ${messageOf(error)}`);
  }
}
