import type { RasterWork, SamplePlan, WorkSample } from '../../../model/evidence/trace.ts';
import type { Pass } from '../../renderer/passes.ts';
import { callEnded, drawsWorld, type RenderCall } from '../../renderer/render-calls.ts';
import { noteSampledTargets } from '../../renderer/workload/targets.ts';
import { viewOf } from '../../renderer/workload/views.ts';
import { realNow } from '../../runtime/clock.ts';
import { PageProblem } from '../../runtime/page-problem.ts';
import type { Director } from '../../stage/director.ts';
import { CasterLedger } from './caster-work.ts';
import { mapFootprints } from './footprints.ts';

const CALL_MS = 1000;

/** A figure that a probe cannot read is unavailable, with its reason, and the rest of the trace still stands. */
function reasonOf(error: unknown): string {
  if (error instanceof PageProblem && ['unobservable', 'blank'].includes(error.kind))
    return error.message.split('\n')[0];
  throw error;
}

function assertReplayable(passes: Pass[]): void {
  if (passes.every(({ commands, draws }) => commands.length === draws)) return;
  throw new PageProblem(
    'unobservable',
    'A render bundle was recorded during the timed frames, and cannot be run again.',
  );
}

function addTo<Work extends Record<string, number>>(total: Work, work: Work, weight: number): void {
  for (const name of Object.keys(work) as (keyof Work)[])
    Object.assign(total, { [name]: total[name] + weight * work[name] });
}

/** Draws frames untimed, and counts the fragments and filter reads of those in its plan. Draw commands must be being kept. */
export class WorkSampler {
  private readonly director: Director;
  private readonly plan: SamplePlan;
  private readonly weights: Map<number, number>;
  private readonly raster: Record<string, RasterWork> = {};
  private readonly receivers = { receiverPixels: 0, depthReads: 0, colourReads: 0, operations: 0 };
  private readonly failures: { raster?: string; receivers?: string } = {};
  private readonly casters = new CasterLedger();
  private nextFrame: number;

  constructor(director: Director, plan: SamplePlan) {
    this.director = director;
    this.plan = plan;
    this.weights = new Map(plan.raster);
    this.nextFrame = plan.from;
    noteSampledTargets(director.stage.scene, director.stage.renderer);
  }

  /** Draws for about a second. Null while frames remain. */
  async advance(): Promise<WorkSample | null> {
    const { director, plan, failures } = this;
    const frames = [...this.weights.keys()];
    const untilMs = realNow() + CALL_MS;
    while (this.nextFrame <= Math.max(...frames, ...plan.receivers)) {
      if (realNow() > untilMs) return null;
      await this.draw(this.nextFrame++);
    }
    return {
      frames,
      raster: failures.raster ?? this.raster,
      receiverFrames: plan.receivers,
      receivers: failures.receivers ?? this.receivers,
      casters: failures.raster ? undefined : this.casters.summary(frames.length, director.stage.scene),
      maps: mapFootprints(director),
    };
  }

  private async draw(frame: number): Promise<void> {
    const { director } = this;
    const weight = this.weights.get(frame);
    const countsReceivers = this.plan.receivers.includes(frame);
    const readings: Promise<void>[] = [];
    const read = (figure: 'raster' | 'receivers', reading: Promise<void>): void => {
      const settled = reading.catch((error) => {
        this.failures[figure] ??= reasonOf(error);
      });
      // It is awaited once the frame has settled.
      settled.catch(() => {});
      readings.push(settled);
    };
    const stop = callEnded.listen((call) => {
      // A second canvas, such as a frame-rate graph's, has a context of its own.
      if (call.renderer !== director.stage.renderer) return;
      if (call.role !== 'picture') {
        if (weight !== undefined) for (const pass of call.passes) read('raster', this.addPass(pass, weight));
      } else if (countsReceivers && drawsWorld(call) && !call.scene.overrideMaterial) {
        read('receivers', this.addReceivers(call));
      }
    });
    await director.frame(frame, 'path').finally(stop);
    await Promise.all(readings);
  }

  private async addPass(pass: Pass, weight: number): Promise<void> {
    const view = pass.draws > 0 && pass.attachments.some(({ isDepth }) => isDepth) ? viewOf(pass) : null;
    if (!view) return;
    assertReplayable([pass]);
    if (view.role === 'shadow') this.casters.add(pass, weight);
    const work = await this.director.probe.readRasterWork(pass);
    this.raster[view.key] ??= { coveredSamples: 0, fragments: 0, alphaFragments: 0, discardedFragments: 0 };
    addTo(this.raster[view.key], work, weight);
  }

  /** Every picture of the frame counts: each half of a split screen, a mirror's, a cube camera's faces. */
  private async addReceivers(call: RenderCall): Promise<void> {
    assertReplayable(call.passes);
    addTo(this.receivers, await this.director.probe.readReceiverWork(call), 1 / this.plan.receivers.length);
  }
}
