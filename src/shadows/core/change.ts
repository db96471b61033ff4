import type { Box3 } from 'three/webgpu';
import type { CasterChange, CasterState } from './caster-tracker.ts';

/** A place where shadow content has changed. */
export interface Change {
  /** In world space. Null: everywhere. */
  bounds: Box3 | null;
  layersMask: number;
  reason: string;
  /** It concerns a moving caster, which a cache with an overlay keeps there. */
  overlay: boolean;
}

export const everywhere = (reason: string): Change => ({ bounds: null, layersMask: -1, reason, overlay: false });

/** Where each caster was, and where it is now; once, if that is the same. */
export function placesOf(changes: CasterChange[]): Change[] {
  const places: Change[] = [];
  const add = (state: CasterState | null, reason: string): void => {
    if (!state || state.bounds.isEmpty()) return;
    places.push({ bounds: state.bounds, layersMask: state.layersMask, reason, overlay: state.dynamic });
  };
  for (const change of changes) {
    if (!staysPut(change)) add(change.before, change.cause);
    add(change.after, change.cause);
  }
  return places;
}

/** Only what lies within its bounds has changed, as when a shader deforms it. */
const staysPut = ({ before, after }: CasterChange): boolean =>
  before?.bounds === after?.bounds && before?.dynamic === after?.dynamic && before?.layersMask === after?.layersMask;
