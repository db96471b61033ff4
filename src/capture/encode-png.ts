import { PNG } from 'pngjs';
import type { Image } from '../model/evidence/image.ts';

export function encodePng({ width, height, data }: Image): Buffer {
  const png = new PNG({ width, height });
  png.data.set(data);
  return PNG.sync.write(png, { filterType: 2, deflateLevel: 3 });
}
