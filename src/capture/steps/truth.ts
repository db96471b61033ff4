import { isDeepStrictEqual } from 'node:util';
import type { LightResult, TruthPart } from '../../model/evidence/truth.ts';
import type { TruthSample } from '../../model/evidence/truth-sample.ts';
import { Surface } from '../../model/geometry/surface.ts';
import type { NamedAim } from '../../model/protocol/calls.ts';
import { slug } from '../../model/slug.ts';
import { type CaptureContext, CaptureProblem, type Session } from '../step.ts';

/** Early, late, and once between, since motion that repeats each second is back at its start by the last frame. */
const sampledFrames = (frames: number): number[] =>
  [2, Math.round(frames * 0.37), frames - 1].map((frame) => Math.min(frame, frames - 1));

/** Maps that fall behind may catch up before the next of those frames, so one more is taken as their lag reaches each of these. */
const LAGS_TO_SAMPLE = [1, 3, 8, 24];

/** All that a verdict depends on, unless a node cuts a caster out: only its shader knows whether that has changed. */
function tracedInputsOf({ surface, geometry, lights, objects }: TruthSample): unknown {
  const isOpen = geometry.draws.some(
    ({ cutOut, object }) => cutOut && (cutOut !== 'alpha' || objects[object].isShaderDriven),
  );
  return isOpen ? Symbol() : [surface, geometry, lights.map(({ position, towardsLight }) => [position, towardsLight])];
}

async function examine(
  context: CaptureContext,
  session: Session,
  sample: TruthSample,
  stem: string,
): Promise<LightResult[]> {
  // three and its BVH take a while to load, and only this check needs them in Node.
  const [{ Tracer }, { GroundTruth }, { Comparison }, { examineLight }] = await Promise.all([
    import('../../truth/rays/tracer.ts'),
    import('../../truth/ground-truth.ts'),
    import('../../truth/diagnosis/comparison.ts'),
    import('../../truth/diagnosis/examine-light.ts'),
  ]);
  const surface = new Surface(sample.surface);
  const tracer = new Tracer(sample.geometry, (questions) => session.page.truth.opacities(questions));
  const results: LightResult[] = [];
  for (const index of sample.lights.keys()) {
    const comparison = new Comparison(sample, index, new GroundTruth(surface, tracer, sample.lights[index]));
    const { kind, distance } = context.plan.topologyPlan;
    await comparison.establish(kind === 'as-authored' || kind === 'custom' ? distance : undefined);
    const { result, overlay, rendered } = await examineLight(comparison);
    const files = { overlay: `${stem}.truth-${index + 1}.png`, rendered: `${stem}.rendered-${index + 1}.png` };
    await context.saveImage(files.overlay, overlay);
    await context.saveImage(files.rendered, rendered);
    results.push({ ...result, ...files });
  }
  return results;
}

export async function captureTruth(context: CaptureContext): Promise<TruthPart> {
  const session = await context.open({ replay: true, plainShadows: true });
  const samples: TruthPart['samples'] = [];
  let last: unknown;

  async function take(view: string, frame: number, aim: NamedAim, stem: string): Promise<void> {
    const startMs = performance.now();
    const sample = await session.page.truth.sample(frame, aim);
    if (!sample && aim !== 'path') {
      throw new CaptureProblem({
        kind: 'blank',
        message: `View "${view}" shows no object.`,
        hint: 'Aim it at the scene.',
      });
    }
    if (!sample) return;
    const inputs = tracedInputsOf(sample);
    if (isDeepStrictEqual(inputs, last)) return;
    last = inputs;
    const lights = await examine(context, session, sample, stem);
    const { width, height } = sample.surface;
    samples.push({ view, frame, pixels: width * height, referenceMs: performance.now() - startMs, lights });
  }

  for (const view of session.views) {
    await session.page.truth.warmUp({ view });
    await take(view, 0, { view }, slug(view));
  }
  await session.page.truth.warmUp('path');
  const sampled = sampledFrames(context.plan.frames);
  const lags = [...LAGS_TO_SAMPLE];
  for (let frame = 0; frame < context.plan.frames; frame++) {
    const isLagging = (await session.page.truth.framesBehind()) >= lags[0];
    if (isLagging) lags.shift();
    if (isLagging || sampled.includes(frame)) await take('path', frame, 'path', `path.frame-${frame}`);
    else await session.page.truth.advance(frame);
  }
  return { samples };
}
