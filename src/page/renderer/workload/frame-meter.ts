import { realNow } from '../../runtime/clock.ts';
import type { PassTiming, RendererProbe } from '../probe.ts';
import {
  callBegun,
  callEnded,
  currentPurpose,
  harnessWorkDone,
  type Purpose,
  type RenderCall,
  shadowWorkDone,
} from '../render-calls.ts';
import { type ShadowView, viewOf } from './views.ts';

type Role = Purpose['role'];

export type MeteredPass = PassTiming & { role: Role; view: ShadowView | null };

export interface MeteredFrame {
  cpuMs: number;
  /** Within `cpuMs`. */
  workMs: Record<Role, number>;
  passes: MeteredPass[];
  /** Each render call's whole time, nested calls included. */
  calls: Map<RenderCall, number>;
}

/**
 * Measures one frame at the graphics API, and reads no pixel. Resolves when `draw` has; `metered` follows when the GPU
 * has finished what it was given.
 */
export async function measureFrame(
  probe: RendererProbe,
  draw: () => Promise<void>,
): Promise<{ metered: Promise<MeteredFrame> }> {
  const frame: MeteredFrame = { cpuMs: 0, workMs: { shadow: 0, contact: 0, picture: 0 }, passes: [], calls: new Map() };
  const finish = probe.meterPasses((pass) => {
    const metered = { role: currentPurpose().role, pass, view: null, span: null, unreadDraws: 0 };
    frame.passes.push(metered);
    return metered;
  });
  const stops = [
    callBegun.listen((call) => frame.calls.set(call, realNow())),
    callEnded.listen((call) => frame.calls.set(call, realNow() - (frame.calls.get(call) ?? 0))),
    harnessWorkDone.listen((ms) => {
      frame.cpuMs -= ms;
    }),
    shadowWorkDone.listen(({ role }, ms) => {
      frame.workMs[role] += ms;
    }),
  ];
  let finished: Promise<void>;
  try {
    const startMs = realNow();
    await draw();
    const tookMs = realNow() - startMs;
    frame.cpuMs += tookMs;
  } finally {
    for (const stop of stops) stop();
    finished = finish();
    finished.catch(() => {});
  }
  for (const metered of frame.passes)
    metered.view = metered.pass && metered.role !== 'picture' ? viewOf(metered.pass) : null;
  return { metered: finished.then(() => frame) };
}
