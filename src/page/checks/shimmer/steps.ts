import type { HeldSample } from '../../../model/evidence/shimmer.ts';
import { unread } from '../../shortcuts/unread-maps.ts';
import type { Director } from '../../stage/director.ts';
import { HeldView } from './held-view.ts';

let held: HeldView;

export async function begin(director: Director, view: string): Promise<HeldSample> {
  await unread(director, () => director.warmUp({ view }));
  held = new HeldView(director);
  return held.begin();
}

export const move = (_: Director, metres: number, degrees: number, isRestless: boolean): Promise<HeldSample> =>
  held.move(metres, degrees, isRestless);
