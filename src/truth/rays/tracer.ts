import { DISCARDED, OPACITY_QUERY_WORDS, type TruthSample } from '../../model/evidence/truth-sample.ts';
import { threshold } from '../../model/thresholds.ts';
import { type Hit, type Ray, TriangleTree } from './triangle-tree.ts';

export interface Trace {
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

function stateAt({ draw }: Hit, opacity: number): Trace['state'] {
  if (opacity === DISCARDED) return 'lit';
  if (!draw.blends || opacity >= SOLID_OPACITY) return 'blocked';
  return opacity <= CLEAR_OPACITY ? 'lit' : 'unknown';
}

/** Traces shadow rays against what the visible pass draws. It never looks at a shadow map. */
export class Tracer {
  private readonly solid: TriangleTree;
  private readonly porous: TriangleTree;
  private readonly ask: AskShaders;

  constructor(geometry: TruthSample['geometry'], ask: AskShaders) {
    this.solid = new TriangleTree(geometry, ({ opacity }) => opacity === 'solid');
    this.porous = new TriangleTree(geometry, ({ opacity }) => opacity !== 'solid');
    this.ask = ask;
  }

  async trace(rays: Ray[]): Promise<Trace[]> {
    const traces: Trace[] = [];
    const candidates: { trace: Trace; hit: Hit }[] = [];
    for (const ray of rays) {
      const hit = this.solid.nearest(ray);
      const trace: Trace = { state: hit ? 'blocked' : 'lit', hit };
      traces.push(trace);
      for (const each of this.porous.all(ray, hit?.distance)) candidates.push({ trace, hit: each });
    }
    const opacities = await this.opacitiesAt(
      candidates.map(({ hit }) => hit).filter(({ draw }) => draw.opacity === 'shader'),
    );
    for (const { trace, hit } of candidates) {
      const opacity = opacities.get(hit);
      const state = opacity === undefined ? 'unknown' : stateAt(hit, opacity);
      if (state === 'lit') trace.hole ??= hit;
      else if (state === 'unknown') trace.state = trace.state === 'blocked' ? 'blocked' : 'unknown';
      else if (!trace.hit || hit.distance < trace.hit.distance) Object.assign(trace, { state, hit });
    }
    return traces;
  }

  /** Every solid triangle on the ray, and the blocker that its trace found. */
  blockers(ray: Ray, { hit }: Trace): Hit[] {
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
