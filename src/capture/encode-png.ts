import { PNG } from 'pngjs';
import type { Image } from '../model/evidence/image.ts';

export function encodePng({ width, height, data }: Image): Buffer {
  return PNG.sync.write({ width, height, data } as PNG, { filterType: 2, deflateLevel: 3 });
}
