import { passBegun } from '../../renderer/passes.ts';
import type { PassTiming, RendererProbe } from '../../renderer/probe.ts';
import { type ComputePass, computeBegun, type GpuPass, passClosed } from '../api/passes.ts';
import { copyIndirectDraws } from './indirect-draws.ts';
import type { PassTimer } from './pass-timer.ts';

export const passMeter =
  (device: GPUDevice, timer: PassTimer | null): RendererProbe['meterPasses'] =>
  (begin) => {
    const metered: PassTiming[] = [];
    const indirect = new Map<object | null, () => Promise<number>>();
    const see = (begun: GpuPass | ComputePass, pass: GpuPass | null): void => {
      // A page may draw something else, such as a chart, with a device of its own.
      if (begun.device !== device) return;
      metered.push(begin(pass));
      if (timer) begun.queries = { ...begun.queries, timestampWrites: timer.next() };
    };
    const stops = [
      passBegun.listen((pass) => see(pass as GpuPass, pass as GpuPass)),
      computeBegun.listen((pass) => see(pass, null)),
      passClosed.listen((pass) => {
        if (pass.indirectDraws > 0 && pass.device === device) indirect.set(pass, copyIndirectDraws(device, pass));
      }),
    ];
    return async () => {
      for (const stop of stops) stop();
      const [spans] = await Promise.all([timer?.read(), device.queue.onSubmittedWorkDone()]);
      await Promise.all(
        metered.map(async (each, slot) => {
          each.span = spans?.[slot] ?? null;
          each.unreadDraws = (await indirect.get(each.pass)?.()) ?? 0;
        }),
      );
    };
  };
