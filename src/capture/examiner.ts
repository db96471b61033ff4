// Runs on a thread of its own, so that the page can draw the next sample meanwhile.
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import type { MessagePort } from 'node:worker_threads';
import { isNumberList, replaceWithin } from '../model/collections.ts';
import type { TruthSample } from '../model/evidence/truth-sample.ts';
import { sampleBytes } from '../store/samples.ts';
import { explainSample, measureSample } from '../truth/examine-sample.ts';
import type { Casters } from '../truth/rays/casters.ts';
import type { Traced } from '../truth/rays/ground-truth.ts';
import { Tracer } from '../truth/rays/tracer.ts';
import { type CutOutAnswers, recording } from '../truth/sample/cut-out-answers.ts';
import { isWorthKeeping, type KeptSamples } from './kept-samples.ts';
import { castOnThreads } from './ray-threads.ts';
import { asFiles, type EncodedSample } from './save-examined.ts';

export interface ExaminerTask {
  sample: TruthSample;
  casters: Casters;
  traced: Traced[];
  /** Those behind `traced`. */
  answers: CutOutAnswers;
  distanceMetres?: number;
  kept: KeptSamples;
  /** Takes questions about cut-outs. Their answers come in the same order, or null if the page cannot give them. It is closed after the last. */
  port: MessagePort;
}

export interface ExaminerResult extends EncodedSample, Pick<ExaminerTask, 'traced' | 'answers'> {
  /** The sample's file, if it is worth keeping. */
  file?: Uint8Array;
  elapsedMs: number;
}

/** On two cores, the page has the other. */
const serve = availableParallelism() > 2 ? castOnThreads : undefined;

/** Arrays from another thread hold boxed numbers. One that reaches a vector function boxes all that pass through it later. */
function unboxed(part: object): number[] | undefined {
  if (!isNumberList(part) || part.length === 0) return undefined;
  const numbers = [];
  for (const number of part) numbers.push(number);
  return numbers;
}

export async function examine({
  sample,
  casters,
  traced,
  answers,
  distanceMetres,
  kept,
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
  replaceWithin([sample, casters], unboxed);
  const tracer = new Tracer(casters, { ask: kept.which === 'none' ? ask : recording(ask, answers), serve });
  const measures = await measureSample(sample, tracer, { traced, distanceMetres });
  port.close();
  // The page waits to hear of it, and would not until this thread had nothing more to do.
  await once(port, 'close');
  const files = asFiles(sample, explainSample(sample, measures), kept.which !== 'none');
  return {
    ...files,
    traced,
    answers,
    elapsedMs: performance.now() - startMs,
    file: isWorthKeeping(kept, files.findings) ? sampleBytes({ sample, answers, distanceMetres }) : undefined,
  };
}
