// Runs on a thread of its own, so that the page can draw the next sample meanwhile.
import { availableParallelism } from 'node:os';
import type { MessagePort } from 'node:worker_threads';
import type { TruthSample } from '../model/evidence/truth-sample.ts';
import type { Examination } from '../truth/diagnosis/examine-light.ts';
import { examineSample } from '../truth/examine-sample.ts';
import type { Traced } from '../truth/ground-truth.ts';
import type { Casters } from '../truth/rays/casters.ts';
import { Tracer } from '../truth/rays/tracer.ts';
import { encodePng } from './encode-png.ts';
import { castOnThreads } from './ray-threads.ts';

export interface ExaminerTask {
  sample: TruthSample;
  casters: Casters;
  traced: Traced[];
  distanceMetres?: number;
  /** Takes questions about cut-outs. Their answers come in the same order, or null if the page cannot give them. */
  port: MessagePort;
}

/** Its pictures are PNG files. */
export interface ExaminerResult {
  picture: Uint8Array;
  expected?: Uint8Array;
  lights: { result: Examination['result']; overlay?: Uint8Array }[];
  traced: Traced[];
  elapsedMs: number;
}

/** On two cores, the page has the other. */
const serve = availableParallelism() > 2 ? castOnThreads : undefined;

/** Arrays from another thread hold boxed numbers, and slow all arithmetic that meets them. Those of JSON do not. */
const unboxed = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

export async function examine({
  sample,
  casters,
  traced,
  distanceMetres,
  port,
}: ExaminerTask): Promise<ExaminerResult> {
  const startMs = performance.now();
  const waiting: ((answers: Float32Array | null) => void)[] = [];
  port.on('message', (answers) => waiting.shift()?.(answers));
  const ask = (questions: Uint32Array): Promise<Float32Array> =>
    new Promise((resolve, reject) => {
      waiting.push((answers) => (answers ? resolve(answers) : reject(new Error('The page did not answer.'))));
      port.postMessage(questions, [questions.buffer as ArrayBuffer]);
    });
  sample.lights = unboxed(sample.lights);
  sample.objects = unboxed(sample.objects);
  casters.geometry.origin = unboxed(casters.geometry.origin);
  const tracer = new Tracer(casters, { ask, serve });
  const { picture, expected, lights } = await examineSample(sample, tracer, traced, distanceMetres);
  return {
    picture: encodePng(picture),
    expected: expected && encodePng(expected),
    lights: lights.map(({ result, overlay }) => ({ result, overlay: overlay && encodePng(overlay) })),
    traced,
    elapsedMs: performance.now() - startMs,
  };
}
