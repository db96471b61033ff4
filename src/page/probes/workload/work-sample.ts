import type { RasterWork, WorkSample } from '../../../model/evidence/trace.ts';
import type { Director } from '../director.ts';
import type { Pass } from '../gpu/passes.ts';
import { observeFrame } from '../observe.ts';
import { PageProblem } from '../page-problem.ts';
import { callEnded, type RenderCall } from '../three/render-calls.ts';
import { mapFootprints } from './footprints.ts';
import { readRasterWork } from './raster-work.ts';
import { readReceiverWork } from './receiver-work.ts';
import { viewOf } from './views.ts';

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

async function readReceivers(call: RenderCall): ReturnType<typeof readReceiverWork> {
  assertReplayable(call.passes);
  return readReceiverWork(call);
}

/** Draws `frames` untimed, and counts their fragments and filter reads. Draw commands must be being kept. */
export async function sampleWork(director: Director, frames: number[]): Promise<WorkSample> {
  const raster: Record<string, RasterWork> = {};
  const addPass = async (pass: Pass, key: string): Promise<null> => {
    assertReplayable([pass]);
    const work = await readRasterWork(director.device, pass);
    for (const [name, count] of Object.entries(raster[key] ?? {})) work[name as keyof RasterWork] += count;
    raster[key] = work;
    return null;
  };
  const failures: Promise<string | null>[] = [];
  const stop = callEnded.listen(({ role, passes }) => {
    for (const pass of role === 'picture' ? [] : passes) {
      const view = pass.draws > 0 && pass.attachments.some(({ isDepth }) => isDepth) ? viewOf(pass) : null;
      if (view) failures.push(addPass(pass, view.key).catch(reasonOf));
    }
  });
  try {
    for (const frame of frames.slice(0, -1)) await director.frame(frame, 'path');
    const receivers = await observeFrame(director, frames[frames.length - 1], 'path', readReceivers).catch(reasonOf);
    const failure = (await Promise.all(failures)).find((reason) => reason !== null);
    return { frames, raster: failure ?? raster, receivers, maps: mapFootprints(director) };
  } finally {
    stop();
  }
}
