import type { Mesh, Object3D } from 'three/webgpu';
import type { CasterWork } from '../../../model/evidence/trace.ts';
import type { ObjectWork, Pass } from '../../renderer/passes.ts';
import { groupNamesOf, nameOf, pathOf } from '../../three/scene-graph.ts';

/** A scene of more casters has its lightest left out. */
const MOST_CASTERS = 5000;

const rootOf = (object: Object3D): Object3D => (object.parent ? rootOf(object.parent) : object);

/** Adds up what each object draws into the shadow maps. */
export class CasterLedger {
  private readonly totals = new Map<Mesh, ObjectWork>();

  add({ byObject }: Pass, weight: number): void {
    for (const [object, work] of byObject) {
      const total = this.totals.get(object) ?? { draws: 0, sizedDraws: 0, triangles: 0 };
      this.totals.set(object, total);
      for (const name of ['draws', 'sizedDraws', 'triangles'] as const) total[name] += weight * work[name];
    }
  }

  /** In the mean frame, of `frames`. */
  summary(frames: number, scene: Object3D): CasterWork[] {
    return [...this.totals]
      .sort(([, a], [, b]) => b.triangles - a.triangles)
      .slice(0, MOST_CASTERS)
      .map(([object, { draws, sizedDraws, triangles }]) => ({
        name: nameOf(object),
        groups: groupNamesOf(object),
        path: rootOf(object) === scene ? pathOf(object) : undefined,
        draws: draws / frames,
        triangles: sizedDraws < draws ? null : triangles / frames,
      }));
  }
}
