import type { CacheChunk, ObservedFrame } from '../../../model/evidence/cache.ts';
import { passEnded } from '../../renderer/passes.ts';
import { callBegun, purposeOf } from '../../renderer/render-calls.ts';
import { takeRecords, timeline } from '../../runtime/records.ts';
import type { Director } from '../../stage/director.ts';
import { logNameOf } from '../../three/scene-graph.ts';

const isCacheRecord = (record: object): boolean => String(Reflect.get(Object(record), 'type')).startsWith('cache/');

async function watchFrame(director: Director, frame: number): Promise<ObservedFrame> {
  const observed: ObservedFrame = { frame, cameras: [], passes: [] };
  const stops = [
    callBegun.listen(({ role, camera }) => {
      if (role === 'picture' && !observed.cameras.includes(camera.id)) observed.cameras.push(camera.id);
    }),
    passEnded.listen((pass) => {
      const { role, light } = purposeOf(pass);
      const depth = pass.attachments.find(({ isDepth }) => isDepth);
      if (role !== 'shadow' || !depth) return;
      const owner = light ? logNameOf(light) : `texture#${depth.info.id}`;
      observed.passes.push({
        index: pass.index,
        owner,
        draws: pass.draws,
        width: pass.scissor[2],
        height: pass.scissor[3],
      });
    }),
  ];
  try {
    await director.frame(Math.max(frame, 0), 'path');
  } finally {
    for (const stop of stops) stop();
  }
  return observed;
}

/** Runs frames `from` to `to` of the trace. Negative ones are its warm-up. */
export async function runFrames(director: Director, from: number, to: number): Promise<CacheChunk> {
  director.rasterise = 'nothing';
  const passesBefore = timeline.passesBegun;
  const firstSerial = timeline.serial;
  const frames: ObservedFrame[] = [];
  for (let frame = from; frame < to; frame++) frames.push(await watchFrame(director, frame));
  const records = takeRecords()
    .filter(({ record }) => isCacheRecord(record))
    .map(({ record, serial, passesBefore: passes }) => {
      // A record from before or between frames belongs to the frame that follows.
      const frame = from + Math.max(serial - firstSerial, 0);
      return { ...record, seen: { frame, passes } };
    });
  return { records, frames, passesBefore };
}
