import type { DeviceLife } from './device-watch.ts';
import { recordExecution, type TargetRun } from './execution.ts';
import type { PhysicsPresentationCandidate } from './inputs.ts';
import type {
  ConsumerJoin,
  FrameExecutionRecord,
  PhysicsPresentationSnapshot,
  ViewPreparationPublication,
} from './publications.ts';
import { type Publish, refuse } from './records.ts';

/** What a target's passes read: its snapshot, and the preparations that it names, by view id. */
export interface SealedTarget {
  snapshot: PhysicsPresentationSnapshot;
  views: Record<string, ViewPreparationPublication>;
}

/** Ends a target's hold on its maps. Consumers that were not drawn have missed a region, so they are owed a reset. */
export function releaseViews({ views, outcome }: TargetRun): void {
  for (const { view } of views) {
    view.openLeases--;
    if (outcome !== 'submitted') view.oweReset('a frame was not drawn');
  }
}

/** One sealed frame. Its maps stay as they are until each target has been submitted, or `finish` is called. */
export class PresentationFrame {
  private readonly candidate: PhysicsPresentationCandidate;
  private readonly runs: TargetRun[];
  private readonly device: DeviceLife;
  private readonly publish: Publish;
  private execution: Promise<FrameExecutionRecord> | undefined;

  constructor(candidate: PhysicsPresentationCandidate, runs: TargetRun[], device: DeviceLife, publish: Publish) {
    this.candidate = candidate;
    this.runs = runs;
    this.device = device;
    this.publish = publish;
  }

  /** Why the target has no snapshot, if it has none. */
  failureOf(targetId: string): string | undefined {
    return this.runOf(targetId).failure;
  }

  /**
   * Runs `draw`, which must submit all of the target's passes before it returns. Returns false, without running it,
   * if the target failed or the device is lost.
   */
  submit(targetId: string, draw: (target: SealedTarget) => void): boolean {
    const run = this.runOf(targetId);
    if (run.outcome) refuse(`the target "${targetId}" was ${run.outcome} already in this frame.`);
    if (!run.snapshot || this.device.isLost) return false;
    const views = Object.fromEntries(run.views.map(({ view, preparation }) => [view.viewId, preparation]));
    try {
      const result: unknown = draw({ snapshot: run.snapshot, views });
      if (result instanceof Promise)
        refuse('the function given to submit() must not be async: its lease ends as it returns.');
    } catch (error) {
      this.join(run, 'cancelled');
      throw error;
    }
    this.join(run, 'submitted');
    return true;
  }

  /** Cancels the targets that were not submitted. The record follows when the GPU is done; nothing need wait for it. */
  finish(): Promise<FrameExecutionRecord> {
    if (this.execution) return this.execution;
    const deferred: string[] = [];
    for (const run of this.runs) {
      this.join(run, 'cancelled');
      for (const { view, preparation } of run.views)
        if (view.hasDeferredUpdate) deferred.push(preparation.shadowViewPublicationRefs[0].shadowViewId);
    }
    const { candidate, runs, device } = this;
    this.execution = device.queueDone().then(() => this.publish(recordExecution(candidate, runs, device, deferred)));
    return this.execution;
  }

  private join(run: TargetRun, outcome: ConsumerJoin['outcome']): void {
    if (!run.snapshot || run.outcome) return;
    run.outcome = outcome;
    releaseViews(run);
    this.publish({ type: 'presentation/join', snapshotId: run.snapshot.snapshotId, outcome });
  }

  private runOf(targetId: string): TargetRun {
    const run = this.runs.find((each) => each.targetId === targetId);
    return (
      run ??
      refuse(`this frame has no target "${targetId}". It has: ${this.runs.map((each) => each.targetId).join(', ')}.`)
    );
  }
}
