import type { SamplePlan, TraceBatch, TraceRaster, WorkSample } from '../../../model/evidence/trace.ts';
import { discardRecords } from '../../runtime/records.ts';
import { RasterSample } from '../../shortcuts/raster-sample.ts';
import type { Director } from '../../stage/director.ts';
import { PacedTrace } from './paced-trace.ts';
import { WorkSampler } from './work-sample.ts';

let trace: PacedTrace | undefined;
let rasterised: RasterSample;
let sampler: WorkSampler;

export async function warmUp(director: Director, rasterise: TraceRaster): Promise<void> {
  discardRecords();
  trace = undefined;
  rasterised = new RasterSample(director, rasterise === 'sample');
  director.rasterise = 'shadows';
  await (rasterise === 'shadows' ? director.warmUp('path') : rasterised.warmUp(1));
}

/** The first call starts the timed frames. The page may have waited long for it, so it also ends the warm-up. */
export async function take(director: Director): Promise<TraceBatch> {
  if (!trace) {
    await rasterised.warmUp(0);
    director.probe.keepCommands(false);
    // A GPU works on one frame while the CPU encodes the next. A software adapter would take the CPU's cores to do so.
    const isSoftware = director.probe.describeAdapter().type === 'software';
    trace = new PacedTrace(director, rasterised, isSoftware ? 1 : 2);
  }
  return trace.take();
}

export function startSample(director: Director, plan: SamplePlan): void {
  director.probe.keepCommands(true);
  director.rasterise = 'shadows';
  sampler = new WorkSampler(director, plan);
}

/** Null until the last frame has been counted. */
export const sample = (): Promise<WorkSample | null> => sampler.advance();
