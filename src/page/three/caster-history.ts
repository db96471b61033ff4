import type { Mesh, Object3D } from 'three/webgpu';
import type { Sphere } from '../../model/geometry/vector.ts';
import { signatureOf, worldSphereOf } from './caster-state.ts';
import { castersOf } from './scene-graph.ts';

const MAX_PLACES = 64;

export interface CasterPast {
  signature: number;
  /** Those that it had before, the oldest first, up to a limit. */
  earlier: number[];
  isPresent: boolean;
  /** The frame in which it last moved, changed shape, arrived or left; -1 if it never has. */
  changedAt: number;
  /** Its bounds since it was first seen, oldest first. Past a limit the middle ones are thinned out. */
  places: Sphere[];
}

/** When each caster last changed, and where it has been. */
export class CasterHistory {
  readonly pasts = new Map<Mesh, CasterPast>();
  private isFirstLook = true;

  /** Call it once a frame, after the scene has rendered. Returns the casters that changed. */
  look(scene: Object3D, frame: number): Mesh[] {
    const changed: Mesh[] = [];
    const present = new Set(castersOf(scene));
    for (const mesh of present) {
      const signature = signatureOf(mesh);
      const past = this.pasts.get(mesh);
      if (past?.isPresent && past.signature === signature) continue;
      const places = past?.places ?? [];
      if (places.length === MAX_PLACES) places.splice(1 + (frame % (MAX_PLACES - 2)), 1);
      places.push(worldSphereOf(mesh));
      const earlier = past?.earlier ?? [];
      if (past && earlier.length < MAX_PLACES) earlier.push(past.signature);
      this.pasts.set(mesh, { signature, earlier, isPresent: true, changedAt: this.isFirstLook ? -1 : frame, places });
      if (!this.isFirstLook) changed.push(mesh);
    }
    for (const [mesh, past] of this.pasts) {
      if (!past.isPresent || present.has(mesh)) continue;
      Object.assign(past, { isPresent: false, changedAt: frame });
      changed.push(mesh);
    }
    this.isFirstLook = false;
    return changed;
  }
}
