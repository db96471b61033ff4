import { createHash } from 'node:crypto';
import type { TruthSample } from '../model/evidence/truth-sample.ts';
import type { Traced } from '../truth/ground-truth.ts';
import { type Casters, castersOf } from '../truth/rays/casters.ts';

/** About 400 MB of traced pixels and triangles. */
const MOST_WORDS = 100_000_000;

interface Remembered {
  casters: Casters;
  /** By light. */
  traced: Traced[];
  words: number;
  /** Whether the vertices alone decide the rays. */
  isSolid: boolean;
}

/** Equal for samples whose rays are the same: all that they show and hold, but their shadows. */
function digestOf({ surface, geometry, lights }: TruthSample): string {
  const shown = surface.layers[0].slice();
  for (let visibility = 3; visibility < shown.length; visibility += 4) shown[visibility] = 0;
  const facts = [
    surface.projection,
    surface.viewToWorld,
    lights.map(({ type, position, towardsLight }) => [type === 'directional' ? towardsLight : position]),
    geometry.shapes,
    geometry.draws.map(({ shadowSide: _, ...draw }) => draw),
  ];
  const hash = createHash('sha1').update(JSON.stringify(facts));
  for (const words of [shown, surface.shifts, geometry.positions, geometry.corners]) if (words) hash.update(words);
  return hash.digest('hex');
}

/** Keeps trees and traced rays for one scene, so that its other views, topologies and settings need no new ones. */
export class TruthMemory {
  private readonly samples = new Map<string, Remembered>();
  private readonly recalled = new Set<string>();
  private latest?: Casters;

  /** Call it when the scene's files may have changed. A cut-out's texture or shader is in no digest. */
  keepOnlySolid(): void {
    for (const [key, { isSolid }] of this.samples) if (!isSolid || !this.recalled.has(key)) this.samples.delete(key);
    this.recalled.clear();
  }

  /** A cut-out may change with time and leave the vertices as they are, so the `moment` is part of what must agree. */
  recall(sample: TruthSample, moment: string): Pick<Remembered, 'casters' | 'traced'> {
    const key = moment + digestOf(sample);
    const { geometry } = sample;
    this.recalled.add(key);
    const known = this.samples.get(key) ?? this.remember(sample);
    const casters = { ...known.casters, geometry: { ...known.casters.geometry, draws: geometry.draws } };
    this.latest = casters;
    // Runs ask for the same samples in the same order, so keeping the first serves them better than keeping the last.
    const held = [...this.samples.values()].reduce((sum, { words }) => sum + words, known.words);
    if (held <= MOST_WORDS) this.samples.set(key, known);
    return { casters, traced: known.traced };
  }

  private remember({ surface, lights, geometry }: TruthSample): Remembered {
    const casters = castersOf(geometry, this.latest);
    // The corners are kept twice: as sampled, and in the trees' order.
    const arrays = [
      geometry.positions,
      geometry.corners,
      geometry.corners,
      casters.solid?.nodes,
      casters.porous?.nodes,
    ];
    return {
      casters,
      traced: lights.map((): Traced => new Map()),
      words: arrays.reduce((sum, words) => sum + (words?.length ?? 0), surface.layers[0].length * lights.length),
      isSolid: geometry.draws.every(({ opacity }) => opacity === 'solid'),
    };
  }
}
