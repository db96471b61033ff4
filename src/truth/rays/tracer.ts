import { type CasterDraw, DISCARDED, OPACITY_QUERY_WORDS } from '../../model/evidence/truth-sample.ts';
import { threshold } from '../../model/thresholds.ts';
import { firstVertexOf, type HitBatch, RAY_WORDS, type RayBatch, type TreeData, vertexOf } from './batch.ts';
import { castBatch } from './cast-batch.ts';
import type { Casters } from './casters.ts';
import { drawIndexOf, type Hit, hitOn, type Ray } from './hit.ts';

export interface RayOutcome {
  state: 'lit' | 'blocked' | 'unknown';
  /** If blocked: the nearest blocker. */
  hit?: Hit;
  /** If lit: the nearest triangle that the ray passed through, at a cut-out or because it is glass. */
  hole?: Hit;
  isGlass?: boolean;
  /** If unknown: the nearest triangle that may or may not stop light. */
  unsure?: Hit;
}

/** What a ray can meet. Each overrules those before it. */
export const [NOTHING, HOLE, GLASS, UNSURE, BLOCKER] = [0, 1, 2, 3, 4];

/** For each ray, the sort of thing that decided it, and the nearest of that sort. Porous triangles count down from -1. */
export interface Met {
  sorts: Uint8Array;
  triangles: Int32Array;
  distances: Float64Array;
}

export const nothingMet = (rays: number): Met => ({
  sorts: new Uint8Array(rays),
  triangles: new Int32Array(rays),
  distances: new Float64Array(rays),
});

export interface TracerServices {
  /** Runs casters' fragment shaders at hits, on the GPU. It may take the questions' memory. */
  ask(questions: Uint32Array): Promise<Float32Array>;
  /** Casts a batch, on any thread. */
  serve?(batch: RayBatch): Promise<HitBatch>;
}

const GLASS_OPACITY = threshold('truth.glassOpacity');
const SOLID_OPACITY = threshold('truth.nearlyAll');
const CLEAR_OPACITY = 1 - SOLID_OPACITY;

function sortAt({ blends, cutOut }: CasterDraw, opacity: number): number {
  if (opacity === DISCARDED) return HOLE;
  if (!blends || opacity >= SOLID_OPACITY) return BLOCKER;
  if (opacity <= CLEAR_OPACITY) return HOLE;
  return opacity <= GLASS_OPACITY && (cutOut === 'blend' || cutOut === 'opacity-node') ? GLASS : UNSURE;
}

/** Traces shadow rays against what the visible pass draws. It never looks at a shadow map. */
export class Tracer {
  readonly casters: Casters;
  readonly services: TracerServices;
  private readonly opaque: Set<number>;

  /** The `opaque` objects are taken to stop all light, whatever their materials say. */
  constructor(casters: Casters, services: TracerServices, opaque: number[] = []) {
    this.casters = casters;
    this.services = services;
    this.opaque = new Set(opaque);
  }

  withOpaque(objects: number[]): Tracer {
    return new Tracer(this.casters, this.services, objects);
  }

  async cast(rays: Ray[]): Promise<RayOutcome[]> {
    const met = await this.trace(this.pack(rays), (index) => rays[index]);
    return rays.map((ray, index) => this.outcomeOf(met, index, ray));
  }

  /** The `batch` starts from the casters' origin. `rayAt` is needed only if some ray `skips`. */
  async trace(batch: Float64Array, rayAt?: (index: number) => Ray): Promise<Met> {
    const met = nothingMet(batch.length / RAY_WORDS);
    const { solid, porous } = this.casters;
    const serve = this.services.serve ?? castBatch;
    if (solid) {
      const { starts, triangles, distances } = await serve({ tree: solid, rays: batch, wanted: 'nearest' });
      for (let index = 0; index < met.sorts.length; index++) {
        const at = starts[index];
        if (at === starts[index + 1]) continue;
        const ray = rayAt?.(index);
        if (ray?.skips?.(this.hitOf(triangles[at], distances[at], ray))) {
          const [next] = this.along(solid, ray);
          if (next) note(met, index, BLOCKER, next.triangle, next.distance);
        } else note(met, index, BLOCKER, triangles[at], distances[at]);
        if (met.sorts[index] === BLOCKER) batch[index * RAY_WORDS + 6] = met.distances[index];
      }
    }
    if (porous) await this.passThrough(await serve({ tree: porous, rays: batch, wanted: 'all' }), met, rayAt);
    return met;
  }

  outcomeOf({ sorts, triangles, distances }: Met, index: number, ray: Ray): RayOutcome {
    if (sorts[index] === NOTHING) return { state: 'lit' };
    const hit = this.hitOf(triangles[index], distances[index], ray);
    if (sorts[index] === BLOCKER) return { state: 'blocked', hit };
    if (sorts[index] === UNSURE) return { state: 'unknown', unsure: hit };
    return { state: 'lit', hole: hit, isGlass: sorts[index] === GLASS };
  }

  drawIndexOf(triangle: number): number {
    return drawIndexOf(this.casters.geometry.draws, this.firstVertexOf(triangle));
  }

  /** Of the triangle's instance. */
  firstVertexOf(triangle: number): number {
    const { solid, porous } = this.casters;
    return firstVertexOf((triangle < 0 ? porous : solid) as TreeData, triangle < 0 ? ~triangle : triangle);
  }

  /** Every solid triangle on the ray, and the blocker that was found for it. */
  blockers(ray: Ray, { hit }: RayOutcome): Hit[] {
    const solid = this.along(this.casters.solid, ray).map((found) => found.hit);
    return hit && (hit.draw.opacity !== 'solid' || solid.length === 0) ? [hit, ...solid] : solid;
  }

  /** Every triangle on the ray, whether or not it stops light there. */
  crossings(ray: Ray): Hit[] {
    return [this.casters.solid, this.casters.porous].flatMap((tree) => this.along(tree, ray).map(({ hit }) => hit));
  }

  private pack(rays: Ray[]): Float64Array {
    const batch = new Float64Array(rays.length * RAY_WORDS);
    const start = this.casters.geometry.origin;
    for (let index = 0, at = 0; index < rays.length; index++, at += RAY_WORDS) {
      const { origin, direction, distance } = rays[index];
      for (let axis = 0; axis < 3; axis++) {
        batch[at + axis] = origin[axis] - start[axis];
        batch[at + 3 + axis] = direction[axis];
      }
      batch[at + 6] = distance;
    }
    return batch;
  }

  private hitOf(triangle: number, distance: number, ray: Ray): Hit {
    const { geometry, solid, porous } = this.casters;
    return hitOn(
      geometry,
      (triangle < 0 ? porous : solid) as TreeData,
      triangle < 0 ? ~triangle : triangle,
      distance,
      ray,
    );
  }

  /** The hits that count, nearest first. */
  private along(tree: TreeData | undefined, ray: Ray): { triangle: number; distance: number; hit: Hit }[] {
    if (!tree) return [];
    const { triangles, distances } = castBatch({ tree, rays: this.pack([ray]), wanted: 'all' });
    return Array.from(distances, (distance, at) => {
      const triangle = tree === this.casters.porous ? ~triangles[at] : triangles[at];
      return { triangle, distance, hit: this.hitOf(triangle, distance, ray) };
    }).filter(({ hit }) => !ray.skips?.(hit));
  }

  /** Asks about each ray's nearest crossings first, and about ever more of them, since most rays soon end in foliage. */
  private async passThrough(hits: HitBatch, met: Met, rayAt?: (index: number) => Ray): Promise<void> {
    const { starts, triangles, distances } = hits;
    const hasEnded = new Uint8Array(met.sorts.length);
    for (let [from, to, isOpen] = [0, 2, true]; isOpen; [from, to] = [to, to * 4]) {
      const [rays, crossings]: number[][] = [[], []];
      isOpen = false;
      for (let index = 0; index < hasEnded.length; index++) {
        if (hasEnded[index]) continue;
        isOpen ||= starts[index] + to < starts[index + 1];
        for (let at = starts[index] + from; at < Math.min(starts[index] + to, starts[index + 1]); at++) {
          const ray = rayAt?.(index);
          if (ray?.skips?.(this.hitOf(~triangles[at], distances[at], ray))) continue;
          rays.push(index);
          crossings.push(at);
        }
      }
      const sorts = await this.sortsOf(hits, crossings);
      for (let which = 0; which < rays.length; which++) {
        const index = rays[which];
        if (hasEnded[index] || (sorts[which] !== BLOCKER && sorts[which] <= met.sorts[index])) continue;
        note(met, index, sorts[which], ~triangles[crossings[which]], distances[crossings[which]]);
        hasEnded[index] = Number(sorts[which] === BLOCKER);
      }
    }
  }

  private async sortsOf({ triangles, weights }: HitBatch, crossings: number[]): Promise<Uint8Array> {
    const { draws } = this.casters.geometry;
    const porous = this.casters.porous as TreeData;
    const sorts = new Uint8Array(crossings.length);
    const drawIndices = new Uint32Array(crossings.length);
    const byDraw: number[][] = [];
    for (let which = 0; which < crossings.length; which++) {
      const drawIndex = this.drawIndexOf(~triangles[crossings[which]]);
      drawIndices[which] = drawIndex;
      const { object, opacity } = draws[drawIndex];
      sorts[which] = this.opaque.has(object) ? BLOCKER : opacity === 'clear' ? GLASS : UNSURE;
      if (opacity !== 'shader') continue;
      byDraw[drawIndex] ??= [];
      byDraw[drawIndex].push(which);
    }
    const asked = byDraw.flat();
    if (asked.length === 0) return sorts;
    const questions = new Uint32Array(asked.length * OPACITY_QUERY_WORDS);
    const floats = new Float32Array(questions.buffer);
    for (let index = 0, word = 0; index < asked.length; index++, word += OPACITY_QUERY_WORDS) {
      const at = crossings[asked[index]];
      questions[word] = drawIndices[asked[index]];
      for (let corner = 0; corner < 3; corner++) questions[word + 1 + corner] = vertexOf(porous, triangles[at], corner);
      floats[word + 4] = weights[at * 2];
      floats[word + 5] = weights[at * 2 + 1];
    }
    const answers = await this.services.ask(questions);
    for (let index = 0; index < asked.length; index++)
      sorts[asked[index]] = sortAt(draws[drawIndices[asked[index]]], answers[index]);
    return sorts;
  }
}

export function note(met: Met, index: number, sort: number, triangle: number, distance: number): void {
  met.sorts[index] = sort;
  met.triangles[index] = triangle;
  met.distances[index] = distance;
}
