import { type CasterGeometry, DISCARDED, OPACITY_QUERY_WORDS } from '../../model/evidence/truth-sample.ts';
import { threshold } from '../../model/thresholds.ts';
import { type Hit, type Ray, TriangleTree } from './triangle-tree.ts';

export interface RayOutcome {
  state: 'lit' | 'blocked' | 'unknown';
  /** The nearest blocker. */
  hit?: Hit;
  /** The nearest triangle that the ray passed through a cut-out of. */
  hole?: Hit;
}

/** Runs casters' fragment shaders at hits, on the GPU. */
export type AskShaders = (questions: Uint32Array) => Promise<Float32Array>;

const CLEAR_OPACITY = threshold('truth.clearOpacity');
const SOLID_OPACITY = threshold('truth.solidOpacity');

function stateAt({ draw }: Hit, opacity: number): RayOutcome['state'] {
  if (opacity === DISCARDED) return 'lit';
  if (!draw.blends || opacity >= SOLID_OPACITY) return 'blocked';
  return opacity <= CLEAR_OPACITY ? 'lit' : 'unknown';
}

/** Traces shadow rays against what the visible pass draws. It never looks at a shadow map. */
export class Tracer {
  private readonly solid: TriangleTree;
  private readonly porous: TriangleTree;
  private readonly ask: AskShaders;

  constructor(geometry: CasterGeometry, ask: AskShaders) {
    this.solid = new TriangleTree(geometry, ({ opacity }) => opacity === 'solid');
    this.porous = new TriangleTree(geometry, ({ opacity }) => opacity !== 'solid');
    this.ask = ask;
  }

  async cast(rays: Ray[]): Promise<RayOutcome[]> {
    const nearest = this.solid.cast(rays, 'nearest');
    const outcomes = rays.map((ray, index): RayOutcome => {
      const isClear = nearest.starts[index] === nearest.starts[index + 1];
      const hit = isClear ? undefined : (this.solid.hitsOf(nearest, index, ray)[0] ?? this.solid.all(ray)[0]);
      return { state: hit ? 'blocked' : 'lit', hit };
    });
    const distances = outcomes.map(({ hit }, index) => hit?.distance ?? rays[index].distance);
    const crossed = this.porous.cast(rays, 'all', distances);
    const candidates = outcomes.flatMap((outcome, index) =>
      this.porous.hitsOf(crossed, index, rays[index]).map((hit) => ({ outcome, hit })),
    );
    const opacities = await this.opacitiesAt(
      candidates.map(({ hit }) => hit).filter(({ draw }) => draw.opacity === 'shader'),
    );
    for (const { outcome, hit } of candidates) {
      const opacity = opacities.get(hit);
      const state = opacity === undefined ? 'unknown' : stateAt(hit, opacity);
      if (state === 'lit') outcome.hole ??= hit;
      else if (state === 'unknown') outcome.state = outcome.state === 'blocked' ? 'blocked' : 'unknown';
      else if (!outcome.hit || hit.distance < outcome.hit.distance) Object.assign(outcome, { state, hit });
    }
    return outcomes;
  }

  /** Every solid triangle on the ray, and the blocker that was found for it. */
  blockers(ray: Ray, { hit }: RayOutcome): Hit[] {
    const solid = this.solid.all(ray);
    return hit && hit.draw.opacity !== 'solid' ? [hit, ...solid] : solid;
  }

  /** Every triangle on the ray, whether or not it stops light there. */
  crossings(ray: Ray): Hit[] {
    return [...this.solid.all(ray), ...this.porous.all(ray)];
  }

  private async opacitiesAt(hits: Hit[]): Promise<Map<Hit, number>> {
    if (hits.length === 0) return new Map();
    hits.sort((a, b) => a.drawIndex - b.drawIndex);
    const questions = new Uint32Array(hits.length * OPACITY_QUERY_WORDS);
    const floats = new Float32Array(questions.buffer);
    for (const [index, { drawIndex, vertices, weights }] of hits.entries()) {
      questions[index * OPACITY_QUERY_WORDS] = drawIndex;
      questions.set(vertices, index * OPACITY_QUERY_WORDS + 1);
      floats.set(weights, index * OPACITY_QUERY_WORDS + 4);
    }
    const answers = await this.ask(questions);
    return new Map(hits.map((hit, index) => [hit, answers[index]]));
  }
}
