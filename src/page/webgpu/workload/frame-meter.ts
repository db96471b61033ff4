import { realNow } from '../../runtime/clock.ts';
import { type ComputePass, computeBegun, type Pass, passBegun, passClosed } from '../api/passes.ts';
import {
  callBegun,
  callEnded,
  currentPurpose,
  harnessWorkDone,
  type Purpose,
  type RenderCall,
  shadowWorkDone,
} from '../render-calls.ts';
import { copyIndirectDraws } from './indirect-draws.ts';
import { PassTimer } from './pass-timer.ts';
import type { Span } from './spans.ts';
import { type ShadowView, viewOf } from './views.ts';

type Role = Purpose['role'];

export interface MeteredPass {
  role: Role;
  /** Null for a compute pass. */
  pass: Pass | null;
  view: ShadowView | null;
  /** Null where the pass could not be timed. */
  span: Span | null;
  /** Indirect draws whose sizes are missing from its counts. */
  unreadDraws: number;
}

export interface MeteredFrame {
  cpuMs: number;
  /** Within `cpuMs`. */
  workMs: Record<Role, number>;
  passes: MeteredPass[];
  /** Each render call's whole time, nested calls included. */
  calls: Map<RenderCall, number>;
}

/** Measures single frames at the WebGPU API. It reads no pixel, and keeps nothing from one frame to the next. */
export class FrameMeter {
  private readonly device: GPUDevice;
  private readonly timer: PassTimer | null;

  constructor(device: GPUDevice) {
    this.device = device;
    this.timer = device.features.has('timestamp-query') ? new PassTimer(device) : null;
  }

  /** Resolves when `draw` has. `metered` follows when the GPU has finished what it submitted. */
  async measure(draw: () => Promise<void>): Promise<{ metered: Promise<MeteredFrame> }> {
    const { device, timer } = this;
    const frame: MeteredFrame = {
      cpuMs: 0,
      workMs: { shadow: 0, contact: 0, picture: 0 },
      passes: [],
      calls: new Map(),
    };
    const timed: MeteredPass[] = [];
    const indirect = new Map<Pass, () => Promise<number>>();
    const begin = (begun: Pass | ComputePass, pass: Pass | null): void => {
      // A page may draw something else, such as a chart, with a device of its own.
      if (begun.device !== device) return;
      const metered = { role: currentPurpose().role, pass, view: null, span: null, unreadDraws: 0 };
      frame.passes.push(metered);
      if (!timer) return;
      const { slot, timestampWrites } = timer.next();
      timed[slot] = metered;
      begun.queries = { ...begun.queries, timestampWrites };
    };
    const stops = [
      passBegun.listen((pass) => begin(pass, pass)),
      computeBegun.listen((pass) => begin(pass, null)),
      passClosed.listen((pass) => {
        if (pass.indirectDraws > 0 && pass.device === device) indirect.set(pass, copyIndirectDraws(device, pass));
      }),
      callBegun.listen((call) => frame.calls.set(call, realNow())),
      callEnded.listen((call) => frame.calls.set(call, realNow() - (frame.calls.get(call) ?? 0))),
      harnessWorkDone.listen((ms) => {
        frame.cpuMs -= ms;
      }),
      shadowWorkDone.listen(({ role }, ms) => {
        frame.workMs[role] += ms;
      }),
    ];
    try {
      const startMs = realNow();
      await draw();
      const tookMs = realNow() - startMs;
      frame.cpuMs += tookMs;
    } finally {
      for (const stop of stops) stop();
    }

    for (const metered of frame.passes)
      metered.view = metered.pass && metered.role !== 'picture' ? viewOf(metered.pass) : null;
    return { metered: this.complete(frame, timed, indirect) };
  }

  private async complete(
    frame: MeteredFrame,
    timed: MeteredPass[],
    indirect: Map<Pass, () => Promise<number>>,
  ): Promise<MeteredFrame> {
    const [spans = []] = await Promise.all([this.timer?.read(), this.device.queue.onSubmittedWorkDone()]);
    for (const [slot, span] of spans.entries()) timed[slot].span = span;
    await Promise.all(
      frame.passes.map(async (metered) => {
        metered.unreadDraws = (metered.pass && (await indirect.get(metered.pass)?.())) ?? 0;
      }),
    );
    return frame;
  }
}
