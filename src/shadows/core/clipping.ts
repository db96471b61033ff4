import type { ClippingGroup, Object3D } from 'three/webgpu';
import { Snapshot } from './snapshot.ts';

/** The stamp of a caster that no plane cuts. */
export const UNCLIPPED = 0;

/** Gives each state of the planes that cut a subtree's shadows a number of its own. */
export class ClippingStamps {
  private readonly groups = new WeakMap<Object3D, { snapshot: Snapshot; stamp: number }>();
  private latest = UNCLIPPED;

  /** The stamp of what lies under `group`, given that of the groups around it. */
  under(group: ClippingGroup, outerStamp: number): number {
    if (!group.enabled || !group.clipShadows) return outerStamp;
    const known = this.groups.get(group) ?? { snapshot: new Snapshot(), stamp: UNCLIPPED };
    this.groups.set(group, known);
    const { snapshot } = known;
    snapshot.note(outerStamp).note(group.clipIntersection);
    for (const { normal, constant } of group.clippingPlanes)
      snapshot.note(normal.x).note(normal.y).note(normal.z).note(constant);
    if (snapshot.changed()) known.stamp = ++this.latest;
    return known.stamp;
  }
}
