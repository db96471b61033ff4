import { isDeepStrictEqual } from 'node:util';
import { ENDED_AT_A_FAULT, type TruthPart } from '../../model/evidence/truth.ts';
import type { Taken, TruthStop } from '../../model/evidence/truth-sample.ts';
import type { NamedAim, SceneSize } from '../../model/protocol/calls.ts';
import { TIMEOUTS_OF_WORK } from '../../model/protocol/probe.ts';
import type { Moment } from '../../model/protocol/tune.ts';
import { slug } from '../../model/slug.ts';
import { sampleFileOf } from '../../store/samples.ts';
import type { ExaminerResult } from '../examiner.ts';
import { EXAMINERS, examineOnThread, examiners } from '../examiners.ts';
import { failsIn, noSamplesYet } from '../kept-samples.ts';
import { saveExamined } from '../save-examined.ts';
import { shortcutsTaken } from '../shortcuts.ts';
import { type CaptureContext, CaptureProblem, type CaptureStep, type Session } from '../step.ts';
import { type Recalled, TruthMemory } from '../truth-memory.ts';
import { ScrollTour, SECONDS_AT_A_STOP } from './scroll-tour.ts';
import { LaterFrames, sampledFrames } from './truth-frames.ts';

type Samples = TruthPart['samples'];

export const TRUTH_NEEDS = { replay: true, plainShadows: true, environments: true };

const STOPS_IN_A_CALL = 60;
/** A scene that comes to hold this many times its first casters had been an intro. */
const LEVEL_RATIO = 3;

/** The scene went on to keep a map that the page had not drawn. */
class SkippedMapNeeded extends Error {}

/** The walk has met the fault at which it was to end. */
class FaultMet extends Error {}

const failsUnderASun = ({ lights, pixels }: Samples[number]): boolean =>
  lights.some((light) => light.type === 'directional' && failsIn(light, pixels));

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
export class TruthWalk {
  /** In order. The last few are still being examined. */
  private readonly samples: Promise<Samples[number]>[] = [];
  private readonly examined: Samples = [];
  private context: CaptureContext;
  private session: Session;
  private readonly memory: TruthMemory;
  private readonly kept = noSamplesYet();
  private recalled?: Recalled;
  private isRetaking = false;
  private isLast = (_: Samples[number]): boolean => false;

  constructor(context: CaptureContext, session: Session, memory = memoryOf(context.plan.source)) {
    this.context = context;
    this.session = session;
    this.memory = memory;
  }

  run(skipsMaps: boolean, isLast = this.isLast): Promise<Samples> {
    this.isLast = isLast;
    return this.finish(this.walk(skipsMaps));
  }

  /** Nothing is left running when it rejects. */
  private async finish(walk: Promise<void>): Promise<Samples> {
    await walk
      .catch((error) => error instanceof FaultMet || Promise.reject(error))
      .finally(() => Promise.allSettled(this.samples));
    const samples = await Promise.all(this.samples);
    const last = samples.findIndex(this.isLast);
    if (last < 0) return samples;
    this.context.note(ENDED_AT_A_FAULT);
    // How many more the page had taken by then depends on the machine.
    return samples.slice(0, last + 1);
  }

  /** Examines one frame of some views, or of the `path`, and nothing else. */
  async lookAt(views: string[], frame: number): Promise<Samples> {
    for (const view of views) await this.visit(view, frame, view === 'path' ? view : { view });
    return Promise.all(this.samples);
  }

  private async walk(skipsMaps: boolean): Promise<void> {
    const { plan } = this.context;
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
    if (this.context.isLive || plan.frames === 1) return;
    const size = await truth.size();
    const afterOthers: CaptureStep = (later) =>
      walkWith(later, skipsMaps, async (session) => {
        const framesGone = await session.page.truth.resume(skipsMaps);
        [this.context, this.session] = [later, session];
        return this.finish(this.lookAhead(size, framesGone));
      });
    if (!this.context.putOff(afterOthers)) await this.lookAhead(size, 0);
  }

  /** Examines moments of an earlier walk through this page again, as `tune` has set it now. */
  async again(moments: Moment[]): Promise<Samples> {
    [this.kept.which, this.isRetaking] = ['none', true];
    const retake = async (): Promise<void> => {
      for (const { view, frame } of moments)
        await this.take(view, frame, await this.session.page.tune.sample({ view, frame }), performance.now());
    };
    await retake().finally(() => Promise.allSettled(this.samples));
    return Promise.all(this.samples);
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

  /** A game may well end within minutes, so what stops it is only said. The page's frame 0 is `framesGone` of the whole walk. */
  private async lookAhead(first: SceneSize, framesGone: number): Promise<void> {
    const { plan, progress, note } = this.context;
    const { truth } = this.session.page;
    const looks = new LaterFrames(plan, first);
    let [reached, leftMs, hasGrown] = [
      Math.max(0, plan.frames - framesGone),
      TIMEOUTS_OF_WORK * plan.timeoutSeconds * 1000,
      false,
    ];
    const seconds = (): number => Math.ceil((framesGone + reached) / plan.target.refreshHz);
    const stopped = (why: string): string => `The check \`truth\` looked only ${seconds()} s ahead. ${why}`;
    const tour = new ScrollTour(truth, await truth.screensToScroll());
    for (;;) {
      const isScrolled = await tour.next();
      const next = isScrolled ? framesGone + reached + SECONDS_AT_A_STOP * plan.target.refreshHz : looks.next();
      if (next === undefined) return;
      if (isScrolled)
        note(
          'The page scrolls, so `truth` also judged it on the way to its end. The other checks saw its first screen.',
        );
      progress('looking ahead, second', seconds(), Math.ceil(looks.endSeconds));
      const frame = Math.max(next - framesGone, reached + 1);
      const later = await truth.playTo(frame, leftMs).catch((error) => {
        if (!(error instanceof CaptureProblem && ['scene', 'unobservable'].includes(error.problem.kind))) throw error;
        note(stopped(error.message));
      });
      if (!later) return tour.end();
      [reached, leftMs] = [later.frame, leftMs - later.playedMs];
      // A slower machine must not pass what a faster one would fail.
      if (reached < frame)
        throw new CaptureProblem({ kind: 'timeout', message: stopped("The scene's own code takes long to run.") });
      looks.noteDaylight(later.daylight);
      const isLevel =
        plan.source.kind === 'url' && !hasGrown && later.casters >= Math.max(1, LEVEL_RATIO * first.casters);
      hasGrown ||= isLevel;
      if (isLevel)
        note(
          `After ${seconds()} s the scene had ${later.casters} casters, which only \`truth\` judged. For every check to see them, add the step { wait: ${seconds()} }.`,
        );
      if (!later.needsSample && !isLevel && !((isScrolled || looks.isDue) && later.hasChanged)) continue;
      // A cache, or an app that updates its shadows a few times a second, gets the frames that it needs to catch up.
      reached = await truth.settle(reached);
      const startMs = performance.now();
      await this.take('path', framesGone + reached, await truth.sample(reached, 'path'), startMs);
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
    if (this.context.plan.isTuned) await this.session.page.tune.remember({ view, frame });
    const { sample, hasCutOuts } = taken;
    this.context.progress(`tracing ${view === 'path' ? `frame ${frame}` : `view ${view}`}`);

    const { topologyPlan } = this.context.plan;
    const memory = shortcutsTaken().includes('repeated-rays') ? this.memory : new TruthMemory();
    this.recalled = memory.recall(sample, `${view} ${frame}`, this.recalled, this.isRetaking);
    const { casters, traced, answers } = this.recalled;
    // The other kinds tell their own distance.
    const distanceMetres = ['as-authored', 'follow', 'custom'].includes(topologyPlan.kind)
      ? topologyPlan.distance
      : undefined;
    const task = {
      sample: { ...sample, geometry: casters.geometry },
      casters,
      traced,
      answers,
      distanceMetres,
      kept: this.kept,
    };
    const pixels = sample.surface.width * sample.surface.height;
    const takenMs = performance.now() - startMs;
    const { truth } = this.session.page;
    let onLastQuestion!: () => void;
    const isAnswered = new Promise<void>((resolve) => (onLastQuestion = resolve));
    const saved = examineOnThread(task, truth.opacities, onLastQuestion).then(async (examined) => ({
      view,
      frame,
      pixels,
      ...(await this.save(view === 'path' ? `path.frame-${frame}` : slug(view), examined)),
      referenceMs: takenMs + examined.elapsedMs,
    }));
    saved.then((done) => this.keep(done)).catch(() => {});
    this.samples.push(saved);
    if (hasCutOuts) await isAnswered.then(() => truth.release());
    await this.samples.at(-2 - EXAMINERS);
    if (this.examined.some(this.isLast)) throw new FaultMet();
    return true;
  }

  private keep(sample: Samples[number]): void {
    this.examined.push(sample);
    this.context.keep({ samples: this.examined });
  }

  private async save(stem: string, examined: ExaminerResult): Promise<Pick<Samples[number], 'lights' | 'expected'>> {
    const { file, findings } = examined;
    const { largest } = this.kept;
    for (const [key, size] of findings) largest.set(key, Math.max(size, largest.get(key) ?? 0));
    if (file) await this.context.saveFile(sampleFileOf(`${stem}.picture.png`), file);
    return saveExamined(stem, examined, this.context.saveFile);
  }
}

/** Begins anew, with every map drawn, if the scene turns out to need one that was skipped. */
async function walkWith(
  context: CaptureContext,
  skipsMaps: boolean,
  walk: (session: Session) => Promise<Samples>,
): Promise<TruthPart> {
  const session = await context.open(TRUTH_NEEDS);
  try {
    return { samples: await walk(session) };
  } catch (error) {
    if (error instanceof SkippedMapNeeded && skipsMaps) return captureTruth(context, false);
    throw error;
  }
}

export function captureTruth(
  context: CaptureContext,
  skipsMaps = !context.isLive,
  isLast?: (sample: Samples[number]) => boolean,
): Promise<TruthPart> {
  examiners();
  return walkWith(context, skipsMaps, (session) => new TruthWalk(context, session).run(skipsMaps, isLast));
}

/** For a set-up that one fault rules out. Only the judge knows whether that fault counts. */
export const truthUntilAFault: CaptureStep = (context) => captureTruth(context, true, failsUnderASun);
