import { availableParallelism } from 'node:os';
import { MessageChannel, type MessagePort } from 'node:worker_threads';
import { Tinypool } from 'tinypool';
import { OPACITY_QUERY_WORDS } from '../model/evidence/truth-sample.ts';
import type { Ask } from '../truth/sample/cut-out-answers.ts';
import type { ExaminerResult, ExaminerTask } from './examiner.ts';

/** The other cores draw, and cast rays. */
export const EXAMINERS = Math.max(1, Math.min(8, availableParallelism() >> 1));

/** A model has three views. */
const READY_EXAMINERS = 3;

let pool: Tinypool | undefined;

/** A thread takes a while to start, and far longer to grow quick, so it is kept for the next sample. */
export function examiners(): Tinypool {
  pool ??= new Tinypool({
    filename: new URL('../../dist/capture/examiner.js', import.meta.url).href,
    name: 'examine',
    minThreads: Math.min(READY_EXAMINERS, EXAMINERS),
    maxThreads: EXAMINERS,
    idleTimeout: 60_000,
    // Rays are short-lived objects, which a small nursery would keep copying.
    resourceLimits: { maxYoungGenerationSizeMb: 192 },
    // A thread that blocks while it waits would keep its last sample's memory, and its ray threads.
    useAtomics: false,
  });
  return pool;
}

/** So many fill a storage buffer of 32 MiB. */
const MOST_QUESTION_WORDS = 2 ** 20 * OPACITY_QUERY_WORDS;

/** Answers a port's questions in order. Those that have gathered while the page was busy go to it as one. */
function answerOn(port: MessagePort, ask: Ask): () => Promise<unknown> {
  const waiting: Uint32Array[] = [];
  let answered: Promise<unknown> = Promise.resolve();
  const answerSome = async (): Promise<void> => {
    let [count, words] = [0, 0];
    while (count < waiting.length && words < MOST_QUESTION_WORDS) words += waiting[count++].length;
    if (count === 0) return;
    const [joined, lengths] = [new Uint32Array(words), waiting.slice(0, count).map(({ length }) => length)];
    let at = 0;
    for (const questions of waiting.splice(0, count)) {
      joined.set(questions, at);
      at += questions.length;
    }
    const answers = await ask(joined);
    at = 0;
    for (const length of lengths) {
      port.postMessage(answers.slice(at / OPACITY_QUERY_WORDS, (at + length) / OPACITY_QUERY_WORDS));
      at += length;
    }
  };
  port.on('message', (questions: Uint32Array) => {
    waiting.push(questions);
    answered = answered.then(answerSome);
    answered.catch(() => port.postMessage(null));
  });
  return () => answered;
}

/**
 * Examines a sample on another thread, which takes its pixels with it. The rays that it cast are added to the task's
 * `traced` and `answers`. `onLastQuestion` is called once the page is no longer needed.
 */
export async function examineOnThread(
  task: Omit<ExaminerTask, 'port'>,
  ask: Ask,
  onLastQuestion: () => void,
): Promise<ExaminerResult> {
  const { port1: near, port2: port } = new MessageChannel();
  const answered = answerOn(near, ask);
  near.once('close', () => answered().then(onLastQuestion, onLastQuestion));
  const asked = task.answers.length;
  const casters = { ...task.casters, layouts: undefined };
  const transferList = [port, task.sample.surface.layers[0].buffer as ArrayBuffer];
  try {
    const result: ExaminerResult = await examiners().run({ ...task, casters, port }, { transferList });
    for (const [light, traced] of result.traced.entries())
      for (const [assumed, met] of traced) task.traced[light].set(assumed, met);
    for (const batch of result.answers.slice(asked)) task.answers.push(batch);
    return result;
  } finally {
    near.close();
    // The page's own failure is the better explanation.
    await answered();
  }
}
