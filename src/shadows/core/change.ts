import type { Box3 } from 'three/webgpu';
import type { CasterChange } from './caster-tracker.ts';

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

/** Where a caster was, and where it is now. */
export const placesOf = ({ cause, before, after }: CasterChange): Change[] =>
  [before, after].flatMap((state) =>
    state && !state.bounds.isEmpty()
      ? { bounds: state.bounds, layersMask: state.layersMask, reason: cause, overlay: state.dynamic }
      : [],
  );
