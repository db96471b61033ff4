import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';

/** Plain: so much of the picture differs by so many levels, averaged over a window that a thin line cannot fill. */
const PLAIN = { share: 0.002, levels: 30, window: 5 };
/** Unseen: hardly a pixel differs at all. */
const UNSEEN = { share: 0.0001, levels: 8 };

const pictureOf = ({ picture }) => PNG.sync.read(readFileSync(picture));

/** Compares two views' pictures, and knows nothing of shadows: `plain`, `unseen`, or `slight` for all between. */
export function labelOf(good, mutant) {
  const [{ width, height, data }, other] = [good, mutant].map(pictureOf);
  const brightnessOf = (rgba, at) => 0.3 * rgba[at] + 0.6 * rgba[at + 1] + 0.1 * rgba[at + 2];
  const change = new Float32Array(width * height).map(
    (_, at) => brightnessOf(data, 4 * at) - brightnessOf(other.data, 4 * at),
  );
  if (change.filter((levels) => Math.abs(levels) > UNSEEN.levels).length <= UNSEEN.share * change.length)
    return 'unseen';
  const { window } = PLAIN;
  const plain = change.filter((own, at) => {
    if (Math.abs(own) < PLAIN.levels) return false;
    let sum = 0;
    for (let step = 0; step < window ** 2; step++)
      sum += change[at + (step % window) - (window >> 1) + (Math.floor(step / window) - (window >> 1)) * width] ?? 0;
    return Math.abs(sum) >= PLAIN.levels * window ** 2;
  });
  return plain.length >= PLAIN.share * change.length ? 'plain' : 'slight';
}
