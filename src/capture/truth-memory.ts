import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import type { TruthSample } from '../model/evidence/truth-sample.ts';
import { type Casters, castersOf } from '../truth/rays/casters.ts';
import type { Traced } from '../truth/rays/ground-truth.ts';
import type { CutOutAnswers } from '../truth/sample/cut-out-answers.ts';

/** About 400 MB of traced pixels and triangles. */
const MOST_WORDS = 100_000_000;

export interface Recalled {
  casters: Casters;
  /** The digest of the sample whose vertices the trees hold. */
  builtFor: string;
  /** By light. */
  traced: Traced[];
  answers: CutOutAnswers;
}

interface Remembered extends Recalled {
  words: number;
  /** Whether the vertices alone decide the rays. */
  isSolid: boolean;
}

/** A texel's fourth word holds its shadows. It goes a block at a time, as fresh memory costs more than the sum. */
function checksumWithoutShadows(texels: Uint32Array): number {
  const block = new Uint32Array(1 << 14);
  let sum = 0;
  for (let from = 0; from < texels.length; from += block.length) {
    block.set(texels.subarray(from, from + block.length));
    for (let visibility = 3; visibility < block.length; visibility += 4) block[visibility] = 0;
    sum = crc32(block, sum);
  }
  return sum;
}

/** Equal for samples whose rays are the same: all that they show and hold, but their shadows. */
function digestOf({ surface, geometry, lights }: TruthSample, moment: string): string {
  const facts = [
    moment,
    checksumWithoutShadows(surface.layers[0]),
    surface.projection,
    surface.viewToWorld,
    lights.map(({ type, position, towardsLight }) => [type === 'directional' ? towardsLight : position]),
    geometry.shapes,
    geometry.draws.map(({ shadowSide: _, ...draw }) => draw),
  ];
  const hash = createHash('sha1').update(JSON.stringify(facts));
  for (const words of [surface.shifts, geometry.positions, geometry.corners]) if (words) hash.update(words);
  return hash.digest('hex');
}

function remember({ surface, lights, geometry }: TruthSample, digest: string, before?: Recalled): Remembered {
  const casters = castersOf(geometry, before?.casters);
  // The corners are kept twice: as sampled, and in the trees' order.
  const arrays = [geometry.positions, geometry.corners, geometry.corners, casters.tree?.nodes];
  return {
    casters,
    builtFor: casters.geometry.positions === before?.casters.geometry.positions ? before.builtFor : digest,
    traced: lights.map((): Traced => new Map()),
    answers: [],
    words: arrays.reduce((sum, words) => sum + (words?.length ?? 0), surface.layers[0].length * lights.length),
    isSolid: geometry.draws.every(({ opacity }) => opacity === 'solid'),
  };
}

/** Keeps trees and traced rays for one scene, so that its other views, topologies and settings need no new ones. */
export class TruthMemory {
  private readonly samples = new Map<string, Remembered>();
  private readonly recalled = new Set<string>();

  /** What still holds when the scene's files may have changed. A cut-out's texture or shader is in no digest. */
  solidPart(): TruthMemory {
    const part = new TruthMemory();
    for (const [key, known] of this.samples) if (known.isSolid && this.recalled.has(key)) part.samples.set(key, known);
    return part;
  }

  /**
   * A cut-out may change with time and leave the vertices as they are, so the `moment` is part of what must agree.
   * So is the source of the trees: vertices that only rounding has moved are taken from the same page's sample
   * `before`, and never from another page's, which would make a ray at an edge depend on which page came first.
   * @param isRetaken It decides no verdict, so it may have the rays of an equal sample whatever came before that.
   */
  recall(sample: TruthSample, moment: string, before?: Recalled, isRetaken = false): Recalled {
    const digest = digestOf(sample, moment);
    const taken = isRetaken ? [...this.samples.keys()].find((key) => key.startsWith(digest)) : undefined;
    const key = taken ?? `${digest} ${before?.builtFor}`;
    this.recalled.add(key);
    const known = this.samples.get(key) ?? remember(sample, digest, before);
    // Runs ask for the same samples in the same order, so keeping the first serves them better than keeping the last.
    const held = [...this.samples.values()].reduce((sum, { words }) => sum + words, known.words);
    if (held <= MOST_WORDS) this.samples.set(key, known);
    const { casters, builtFor, traced, answers } = known;
    return {
      casters: { ...casters, geometry: { ...casters.geometry, draws: sample.geometry.draws } },
      builtFor,
      traced,
      answers,
    };
  }
}
