import { isDeepStrictEqual } from 'node:util';
import type { Image } from '../../model/evidence/image.ts';
import type { TruthPart } from '../../model/evidence/truth.ts';
import type { TruthSample } from '../../model/evidence/truth-sample.ts';
import type { NamedAim } from '../../model/protocol/calls.ts';
import { slug } from '../../model/slug.ts';
import { type CaptureContext, CaptureProblem, type Session } from '../step.ts';
import type { TruthMemory } from '../truth-memory.ts';
import { leapFrames, sampledFrames } from './truth-frames.ts';

type Samples = TruthPart['samples'];

class MapsLost extends Error {}

/** The plans of one scene in one run share the object that describes their source. A watch's next run has an equal one. */
let remembered: { source: object; memory: TruthMemory } | undefined;

/** Whether the later sample can only get the same verdict. */
const isRepeatOf = (later: TruthSample, earlier: TruthSample): boolean =>
  later.geometry.draws.every(({ opacity, object }) => opacity === 'solid' || !later.objects[object].isShaderDriven) &&
  (['surface', 'colours', 'geometry'] as const).every((part) => isDeepStrictEqual(later[part], earlier[part]));

/** Walks one page through its views, its path and the minutes after, and examines the samples that it gives. */
class TruthWalk {
  readonly samples: Samples = [];
  private readonly context: CaptureContext;
  private readonly session: Session;
  /** The first that was examined, and the latest. */
  private readonly examined: TruthSample[] = [];

  constructor(context: CaptureContext, session: Session) {
    this.context = context;
    this.session = session;
  }

  async run(maySkipMaps: boolean): Promise<Samples> {
    const { plan, progress, isLive } = this.context;
    const { truth } = this.session.page;
    const furtherViews = await truth.begin(maySkipMaps);
    for (const view of this.session.views) {
      if (await this.visit(view, 0, { view })) continue;
      throw new CaptureProblem({
        kind: 'blank',
        message: `View "${view}" shows no object.`,
        hint: 'Aim it at the scene.',
      });
    }
    for (const view of furtherViews) await this.visit(view, 0, { view });

    await truth.warmUp(0, 'path');
    const due = sampledFrames(plan.frames);
    for (let frame = 0; frame < plan.frames; frame++) {
      progress('frame', frame, plan.frames);
      const isLast = frame === plan.frames - 1;
      await this.take('path', frame, () =>
        isLast ? truth.sample(frame, 'path') : truth.watch(frame, due.includes(frame)),
      );
    }

    const leaps = isLive ? [] : leapFrames(plan, await truth.drawsPerFrame());
    for (const [index, { frame, isDue }] of leaps.entries()) {
      progress('looking ahead', index, leaps.length);
      if (!(await truth.leap(frame, isDue))) continue;
      // A cache, or an app that updates its shadows a few times a second, gets the frames that it needs to catch up.
      const settled = await truth.settle(frame);
      await this.take('path', settled, () => truth.sample(settled, 'free'));
    }
    return this.samples;
  }

  private async visit(view: string, frame: number, aim: NamedAim): Promise<boolean> {
    const { truth } = this.session.page;
    await truth.warmUp(frame, aim);
    return this.take(view, frame, () => truth.sample(frame, aim));
  }

  private async take(view: string, frame: number, render: () => Promise<TruthSample | null>): Promise<boolean> {
    const startMs = performance.now();
    const sample = await render();
    if (!sample) return false;
    const { truth } = this.session.page;
    if (await truth.hasLostMaps()) throw new MapsLost();
    if (this.examined.some((earlier) => isRepeatOf(sample, earlier))) return true;
    this.examined.splice(1, 1, sample);
    this.context.progress(`tracing ${view === 'path' ? `frame ${frame}` : `view ${view}`}`);

    // three and its BVH take a while to load, and only this check needs them in Node.
    const [{ examineSample }, { TruthMemory }, { Tracer }, { castOnThreads }] = await Promise.all([
      import('../../truth/examine-sample.ts'),
      import('../truth-memory.ts'),
      import('../../truth/rays/tracer.ts'),
      import('../ray-threads.ts'),
    ]);
    const { source, topologyPlan } = this.context.plan;
    if (!remembered || !isDeepStrictEqual(remembered.source, source))
      remembered = { source, memory: new TruthMemory() };
    if (remembered.source !== source) remembered.memory.keepOnlySolid();
    remembered.source = source;
    const { casters, traced } = remembered.memory.recall(sample, `${view} ${frame}`);
    const tracer = new Tracer(casters, { ask: (questions) => truth.opacities(questions), serve: castOnThreads });
    const declared = ['as-authored', 'custom'].includes(topologyPlan.kind) ? topologyPlan.distance : undefined;
    const examined = await examineSample(sample, tracer, traced, declared);

    const stem = view === 'path' ? `path.frame-${frame}` : slug(view);
    const save = async (name: string, image: Image): Promise<string> => {
      await this.context.saveImage(`${stem}.${name}.png`, image);
      return `${stem}.${name}.png`;
    };
    const rendered = await save('picture', examined.picture);
    const lights = examined.lights.map(async ({ result, overlay }, index) => ({
      ...result,
      rendered,
      overlay: overlay ? await save(`truth-${index + 1}`, overlay) : rendered,
    }));
    this.samples.push({
      view,
      frame,
      pixels: sample.surface.width * sample.surface.height,
      lights: await Promise.all(lights),
      expected: examined.expected && (await save('expected', examined.expected)),
      referenceMs: performance.now() - startMs,
    });
    return true;
  }
}

export async function captureTruth(context: CaptureContext): Promise<TruthPart> {
  const walk = async (maySkipMaps: boolean): Promise<TruthPart> => {
    const session = await context.open({ replay: true, plainShadows: true, environments: true });
    return { samples: await new TruthWalk(context, session).run(maySkipMaps).finally(() => session.close()) };
  };
  return walk(!context.isLive).catch((error) => (error instanceof MapsLost ? walk(false) : Promise.reject(error)));
}
