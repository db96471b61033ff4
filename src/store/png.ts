import { PNG } from 'pngjs';
import { messageOf, UsageError } from '../model/errors.ts';
import type { Image } from '../model/evidence/image.ts';
import { readInput, shownPath } from './input-file.ts';

export function readPng(path: string): Image {
  const bytes = readInput(path);
  try {
    const { width, height, data } = PNG.sync.read(bytes);
    return { width, height, data };
  } catch (error) {
    throw new UsageError(`${shownPath(path)} is corrupt: it is not a whole PNG (${messageOf(error)}).`);
  }
}
