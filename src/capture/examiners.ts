import { availableParallelism } from 'node:os';
import { MessageChannel } from 'node:worker_threads';
import { Tinypool } from 'tinypool';
import type { ExaminerResult, ExaminerTask } from './examiner.ts';

/** The other cores draw, and cast rays. */
export const EXAMINERS = Math.max(1, Math.min(8, availableParallelism() >> 1));

let pool: Tinypool | undefined;

/** A thread takes a while to start, and far longer to grow quick, so it is kept for the next sample. */
export function examiners(): Tinypool {
  pool ??= new Tinypool({
    filename: new URL('../../dist/capture/examiner.js', import.meta.url).href,
    name: 'examine',
    minThreads: 1,
    maxThreads: EXAMINERS,
    idleTimeout: 60_000,
    // A thread that blocks while it waits would keep its last sample's memory, and its ray threads.
    useAtomics: false,
  });
  return pool;
}

/** Examines a sample on another thread, and adds the rays that it cast to the task's `traced`. */
export async function examineOnThread(
  task: Omit<ExaminerTask, 'port'>,
  ask: (questions: Uint32Array) => Promise<Float32Array>,
): Promise<ExaminerResult> {
  const { port1: near, port2: port } = new MessageChannel();
  let answered: Promise<unknown> = Promise.resolve();
  near.on('message', (questions: Uint32Array) => {
    answered = answered.then(async () => near.postMessage(await ask(questions)));
    answered.catch(() => near.postMessage(null));
  });
  const casters = { ...task.casters, divisions: undefined };
  try {
    const result: ExaminerResult = await examiners().run({ ...task, casters, port }, { transferList: [port] });
    for (const [light, traced] of result.traced.entries())
      for (const [assumed, met] of traced) task.traced[light].set(assumed, met);
    return result;
  } finally {
    near.close();
    // The page's own failure is the better explanation.
    await answered;
  }
}
