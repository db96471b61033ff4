import { isDeepStrictEqual } from 'node:util';
import type { TruthPart } from '../../model/evidence/truth.ts';
import type { Taken, TruthStop } from '../../model/evidence/truth-sample.ts';
import type { NamedAim } from '../../model/protocol/calls.ts';
import { slug } from '../../model/slug.ts';
import type { ExaminerResult, ExaminerTask } from '../examiner.ts';
import { EXAMINERS, examineOnThread, examiners } from '../examiners.ts';
import { shortcutsTaken } from '../shortcuts.ts';
import { type CaptureContext, CaptureProblem, type Session } from '../step.ts';
import { type Recalled, TruthMemory } from '../truth-memory.ts';
import { leapFrames, sampledFrames } from './truth-frames.ts';

type Samples = TruthPart['samples'];

const STOPS_IN_A_CALL = 60;

/** The scene went on to keep a map that the page had not drawn. */
class SkippedMapNeeded extends Error {}

let latest: { source: object; memory: TruthMemory } | undefined;

/** The plans of one scene in one run share the object that describes their source. A watch's next run has an equal one. */
function memoryOf(source: object): TruthMemory {
  if (latest?.source !== source)
    latest = {
      source,
      memory: latest && isDeepStrictEqual(latest.source, source) ? latest.memory.solidPart() : new TruthMemory(),
    };
  return latest.memory;
}

/** Walks one page through its views, its path and the minutes after, and examines the samples that it gives. */
class TruthWalk {
  /** In order. The last few are still being examined. */
  private readonly samples: Promise<Samples[number]>[] = [];
  private readonly examined: Samples = [];
  private readonly context: CaptureContext;
  private readonly session: Session;
  private readonly memory: TruthMemory;
  private recalled?: Recalled;

  constructor(context: CaptureContext, session: Session) {
    this.context = context;
    this.session = session;
    this.memory = memoryOf(context.plan.source);
  }

  /** Nothing is left running when it rejects. */
  async run(skipsMaps: boolean): Promise<Samples> {
    await this.walk(skipsMaps).finally(() => Promise.allSettled(this.samples));
    return Promise.all(this.samples);
  }

  private async walk(skipsMaps: boolean): Promise<void> {
    const { plan, isLive } = this.context;
    const { truth } = this.session.page;
    const furtherViews = await truth.begin(skipsMaps);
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
    const last = plan.frames - 1;
    await this.watch(Array.from({ length: last }, (_, frame) => ({ frame, isDue: due.includes(frame) })));
    await this.sample('path', last, 'path');
    if (!isLive) await this.lookAhead(leapFrames(plan, await truth.drawsPerFrame()));
  }

  private async watch(stops: TruthStop[]): Promise<void> {
    for (let done = 0; done < stops.length; ) {
      this.context.progress('frame', done, this.context.plan.frames);
      const startMs = performance.now();
      const { count, found, passedMs } = await this.session.page.truth.watch(stops.slice(done, done + STOPS_IN_A_CALL));
      done += count;
      await this.take('path', stops[done - 1].frame, found, startMs + passedMs);
    }
  }

  private async lookAhead(leaps: TruthStop[]): Promise<void> {
    const { truth } = this.session.page;
    for (let done = 0; done < leaps.length; ) {
      this.context.progress('looking ahead', done, leaps.length);
      const { count, found } = await truth.leap(leaps.slice(done));
      done += count;
      // A cache, or an app that updates its shadows a few times a second, gets the frames that it needs to catch up.
      if (found) await this.sample('path', await truth.settle(leaps[done - 1].frame), 'free');
    }
  }

  private async visit(view: string, frame: number, aim: NamedAim): Promise<boolean> {
    await this.session.page.truth.warmUp(frame, aim);
    return this.sample(view, frame, aim);
  }

  private async sample(view: string, frame: number, aim: NamedAim): Promise<boolean> {
    const startMs = performance.now();
    return this.take(view, frame, await this.session.page.truth.sample(frame, aim), startMs);
  }

  private async take(view: string, frame: number, taken: Taken, startMs: number): Promise<boolean> {
    if (!taken) return false;
    if (await this.session.page.truth.hasLostMaps()) throw new SkippedMapNeeded();
    const { sample, hasCutOuts } = taken;
    this.context.progress(`tracing ${view === 'path' ? `frame ${frame}` : `view ${view}`}`);

    const { topologyPlan } = this.context.plan;
    const memory = shortcutsTaken().includes('repeated-rays') ? this.memory : new TruthMemory();
    this.recalled = memory.recall(sample, `${view} ${frame}`, this.recalled);
    const { casters, traced } = this.recalled;
    const distanceMetres = ['as-authored', 'custom'].includes(topologyPlan.kind) ? topologyPlan.distance : undefined;
    const task = { sample: { ...sample, geometry: casters.geometry }, casters, traced, distanceMetres };
    const pixels = sample.surface.width * sample.surface.height;
    const takenMs = performance.now() - startMs;
    const saved = this.examine(task, hasCutOuts).then(async (examined) => ({
      view,
      frame,
      pixels,
      ...(await this.save(view === 'path' ? `path.frame-${frame}` : slug(view), examined)),
      referenceMs: takenMs + examined.elapsedMs,
    }));
    saved.then((done) => this.keep(done)).catch(() => {});
    this.samples.push(saved);
    await (hasCutOuts ? saved : this.samples.at(-2 - EXAMINERS));
    return true;
  }

  private keep(sample: Samples[number]): void {
    this.examined.push(sample);
    this.context.keep({ samples: this.examined });
  }

  private async examine(task: Omit<ExaminerTask, 'port'>, hasCutOuts: boolean): Promise<ExaminerResult> {
    const { truth } = this.session.page;
    const examined = await examineOnThread(task, truth.opacities);
    if (hasCutOuts) await truth.release();
    return examined;
  }

  private async save(stem: string, examined: ExaminerResult): Promise<Pick<Samples[number], 'lights' | 'expected'>> {
    const save = async (name: string, png: Uint8Array): Promise<string> => {
      await this.context.saveFile(`${stem}.${name}.png`, png);
      return `${stem}.${name}.png`;
    };
    const rendered = await save('picture', examined.picture);
    const lights = examined.lights.map(async ({ result, overlay }, index) => ({
      ...result,
      rendered,
      overlay: overlay ? await save(`truth-${index + 1}`, overlay) : rendered,
    }));
    return {
      lights: await Promise.all(lights),
      expected: examined.expected && (await save('expected', examined.expected)),
    };
  }
}

export async function captureTruth(context: CaptureContext): Promise<TruthPart> {
  examiners();
  const walk = async (skipsMaps: boolean): Promise<TruthPart> => {
    const session = await context.open({ replay: true, plainShadows: true, environments: true });
    try {
      return { samples: await new TruthWalk(context, session).run(skipsMaps).finally(() => session.close()) };
    } catch (error) {
      if (error instanceof SkippedMapNeeded && skipsMaps) return walk(false);
      throw error;
    }
  };
  return walk(!context.isLive);
}
