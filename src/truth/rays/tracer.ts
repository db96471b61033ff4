import { type CasterDraw, DISCARDED, OPACITY_QUERY_WORDS } from '../../model/evidence/truth-sample.ts';
import { TRUTH } from '../../model/truth-thresholds.ts';
import { HIT_WORDS, type HitBatch, isSolid, RAY_WORDS, type RayBatch, type TreeData, vertexOf } from './batch.ts';
import { castBatch } from './cast-batch.ts';
import type { Casters } from './casters.ts';
import { drawIndexOf, type Hit, hitOn, type Ray } from './hit.ts';

/** What a ray can meet. Each overrules those before it. An `UNSURE` triangle may or may not stop light. */
export const [NOTHING, HOLE, GLASS, UNSURE, BLOCKER] = [0, 1, 2, 3, 4];

/** The sort of thing that decided a ray, and the nearest that it `met` of that sort. That is also its `hit` if it blocks. */
export type RayOutcome = { sort: number; met?: Hit; hit?: Hit };

/** The same for many rays. */
export type Met = { sorts: Uint8Array; triangles: Uint32Array; distances: Float64Array };

export const nothingMet = (rays: number): Met => ({
  sorts: new Uint8Array(rays),
  triangles: new Uint32Array(rays),
  distances: new Float64Array(rays),
});

function note(met: Met, index: number, sort: number, triangle: number, distance: number): void {
  met.sorts[index] = sort;
  met.triangles[index] = triangle;
  met.distances[index] = distance;
}

export function noteAll(met: Met, indices: ArrayLike<number>, { sorts, triangles, distances }: Met): void {
  for (let at = 0; at < indices.length; at++) note(met, indices[at], sorts[at], triangles[at], distances[at]);
}

export interface TracerServices {
  /** Runs casters' fragment shaders at hits, on the GPU. It may take the questions' memory. */
  ask(questions: Uint32Array): Promise<Float32Array>;
  /** Casts a batch, on any thread. */
  serve?(batch: RayBatch): Promise<HitBatch>;
}

/** The page answers so many questions in about the time that it takes to ask it one. */
const QUESTIONS_A_TRIP = 1 << 15;

const SORTS: Partial<Record<CasterDraw['opacity'], number>> = { solid: BLOCKER, clear: GLASS };

/** Threads read a batch where it lies, and the next is written over it: fresh memory costs more than the rays. */
const idleBuffers: SharedArrayBuffer[] = [];

function sortAt({ blends, cutOut }: CasterDraw, opacity: number, assumed?: number): number {
  if (opacity === DISCARDED) return HOLE;
  if (!blends || opacity >= TRUTH.nearlyAll) return BLOCKER;
  if (opacity <= 1 - TRUTH.nearlyAll) return HOLE;
  const isClear = opacity <= TRUTH.glassOpacity && (cutOut === 'blend' || cutOut === 'opacity-node');
  return isClear && assumed !== UNSURE ? GLASS : (assumed ?? UNSURE);
}

/** Traces shadow rays against what the visible pass draws. It never looks at a shadow map. */
export class Tracer {
  readonly casters: Casters;
  readonly services: TracerServices;
  /** By object: `NOTHING` if it is left out, `UNSURE` if its glass may cast, or what its unsure triangles are taken for. */
  readonly assumed: Map<number, number>;

  constructor(casters: Casters, services: TracerServices, assumed = new Map<number, number>()) {
    this.casters = casters;
    this.services = services;
    this.assumed = assumed;
  }

  /** Asks about each ray's nearest crossings first, and about ever more of them, since most rays soon end in foliage. */
  async trace(count: number, rayAt: (index: number) => Ray, wanted: RayBatch['wanted'] = 'nearest'): Promise<Met> {
    const [met, { tree }] = [nothingMet(count), this.casters];
    if (!tree || count === 0) return met;
    const bytes = count * RAY_WORDS * Float64Array.BYTES_PER_ELEMENT;
    const idle = idleBuffers.pop();
    const buffer = idle && idle.byteLength >= bytes ? idle : new SharedArrayBuffer(bytes);
    const rays = new Float64Array(buffer, 0, count * RAY_WORDS);
    const skipping = this.pack(rays, rayAt);
    const { starts, hits } = await (this.services.serve ?? castBatch)({ tree, rays, wanted });
    idleBuffers.push(buffer);

    let open: number[] = [];
    for (let index = 0, at = 0; index < count; at = starts[++index]) {
      if (at === starts[index + 1]) continue;
      if (this.assumed.size > 0 || skipping[index] || !isSolid(tree, hits[at])) open.push(index);
      else note(met, index, BLOCKER, hits[at], hits[at + 1]);
    }
    const mayGoOn = wanted === 'nearest' ? open : [];
    for (let [from, to] = [0, 0]; open.length > 0; from = to) {
      to = Math.max(4 * from, HIT_WORDS * Math.max(2, Math.floor(QUESTIONS_A_TRIP / open.length)));
      const [owners, crossings]: number[][] = [[], []];
      for (const index of open) {
        for (let at = starts[index] + from; at < Math.min(starts[index] + to, starts[index + 1]); at += HIT_WORDS) {
          if (skipping[index]?.skips?.(this.hitOf(hits[at], hits[at + 1], skipping[index]))) continue;
          owners.push(index);
          crossings.push(at);
        }
      }
      const sorts = await this.sortsOf(tree, hits, crossings);
      crossings.forEach((at, which) => {
        if (sorts[which] > met.sorts[owners[which]]) note(met, owners[which], sorts[which], hits[at], hits[at + 1]);
      });
      open = open.filter((index) => met.sorts[index] !== BLOCKER && starts[index] + to < starts[index + 1]);
    }
    // These ended on a solid triangle that does not count.
    const again = mayGoOn.filter((at) => met.sorts[at] !== BLOCKER && isSolid(tree, hits[starts[at + 1] - HIT_WORDS]));
    noteAll(met, again, await this.trace(again.length, (index) => rayAt(again[index]), 'all'));
    return met;
  }

  outcomeOf({ sorts, triangles, distances }: Met, index: number, ray: Ray): RayOutcome {
    const met = sorts[index] === NOTHING ? undefined : this.hitOf(triangles[index], distances[index], ray);
    return { sort: sorts[index], met, hit: sorts[index] === BLOCKER ? met : undefined };
  }

  /** Every triangle on the ray, nearest first, whether or not it stops light there. */
  crossings(ray: Ray): Hit[] {
    const [{ tree }, rays] = [this.casters, new Float64Array(RAY_WORDS)];
    this.pack(rays, () => ray);
    const hits = tree ? castBatch({ tree, rays, wanted: 'all' }).hits : [];
    return Array.from({ length: hits.length / HIT_WORDS }, (_, at) =>
      this.hitOf(hits[at * HIT_WORDS], hits[at * HIT_WORDS + 1], ray),
    ).filter((hit) => this.assumed.get(hit.draw.object) !== NOTHING && !ray.skips?.(hit));
  }

  /** Fills the batch, and returns at their indices the rays that skip some hits. */
  private pack(batch: Float64Array, rayAt: (index: number) => Ray): Ray[] {
    const [start, skipping] = [Float64Array.from(this.casters.geometry.origin), [] as Ray[]];
    for (let index = 0, at = 0; at < batch.length; index++, at += RAY_WORDS) {
      const ray = rayAt(index);
      for (let axis = 0; axis < 3; axis++) {
        batch[at + axis] = ray.origin[axis] - start[axis];
        batch[at + 3 + axis] = ray.direction[axis];
      }
      batch[at + 6] = ray.distance;
      if (ray.skips) skipping[index] = ray;
    }
    return skipping;
  }

  private hitOf(triangle: number, distance: number, ray: Ray): Hit {
    return hitOn(this.casters.geometry, this.casters.tree as TreeData, triangle, distance, ray);
  }

  private async sortsOf(tree: TreeData, hits: Float64Array, crossings: number[]): Promise<Uint8Array> {
    const { geometry } = this.casters;
    const [sorts, byDraw] = [new Uint8Array(crossings.length), [] as number[][]];
    let count = 0;
    for (let which = 0; which < sorts.length; which++) {
      const draw = drawIndexOf(geometry, tree, hits[crossings[which]]);
      const { object, opacity } = geometry.draws[draw];
      if (opacity === 'shader' && this.assumed.get(object) !== NOTHING) {
        byDraw[draw] ??= [];
        byDraw[draw].push(which);
        count++;
      } else sorts[which] = this.assumed.get(object) ?? SORTS[opacity] ?? UNSURE;
    }
    if (count === 0) return sorts;
    const questions = new Uint32Array(count * OPACITY_QUERY_WORDS);
    const floats = new Float32Array(questions.buffer);
    let word = 0;
    byDraw.forEach((own, draw) => {
      for (let index = 0; index < own.length; index++, word += OPACITY_QUERY_WORDS) {
        const at = crossings[own[index]];
        questions[word] = draw;
        for (let corner = 0; corner < 3; corner++) questions[word + 1 + corner] = vertexOf(tree, hits[at], corner);
        floats[word + 4] = hits[at + 2];
        floats[word + 5] = hits[at + 3];
      }
    });
    const answers = await this.services.ask(questions);
    let next = 0;
    byDraw.forEach((own, draw) => {
      const caster = geometry.draws[draw];
      const assumed = this.assumed.get(caster.object);
      for (const which of own) sorts[which] = sortAt(caster, answers[next++], assumed);
    });
    return sorts;
  }
}
