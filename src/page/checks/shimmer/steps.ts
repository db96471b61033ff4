import type { ShimmerPictures, ShimmerStep } from '../../../model/evidence/shimmer.ts';
import type { Director } from '../../stage/director.ts';
import { MOVES } from './motions.ts';
import { ShimmerRun } from './shimmer-run.ts';

let run: ShimmerRun;

export async function begin(director: Director, view: string): Promise<{ lightCount: number; stepCount: number }> {
  director.rasterise = 'shadows';
  await director.warmUp({ view });
  run = new ShimmerRun(director);
  const lightCount = await run.begin();
  return { lightCount, stepCount: lightCount > 0 ? MOVES.length : 0 };
}

export const step = (_: Director, index: number): Promise<ShimmerStep[]> => run.step(index);

export const pictures = (): ShimmerPictures => run.pictures();
