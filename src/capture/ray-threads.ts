import { availableParallelism } from 'node:os';
import { Tinypool } from 'tinypool';
import { type HitBatch, NODE_WORDS, RAY_WORDS, type RayBatch } from '../truth/rays/batch.ts';
import { castBatch } from '../truth/rays/cast-batch.ts';

/** Fewer rays, or rays through a smaller tree, are cast sooner than they are sent. */
const LEAST_RAYS = 2048;
const LEAST_NODES = 400;
/** The one thread that makes the rays cannot feed more. */
const MOST_THREADS = 6;

let pool: Tinypool | undefined;

/** Casts a batch on one of the machine's other cores. The thread has no say in its hits. */
export async function castOnThreads(batch: RayBatch): Promise<HitBatch> {
  if (batch.rays.length < LEAST_RAYS * RAY_WORDS || batch.tree.nodes.length < LEAST_NODES * NODE_WORDS)
    return castBatch(batch);
  pool ??= new Tinypool({
    filename: new URL('../truth/rays/cast-batch.js', import.meta.url).href,
    name: 'castBatch',
    minThreads: 0,
    maxThreads: Math.min(MOST_THREADS, availableParallelism()),
    idleTimeout: 10_000,
  });
  return pool.run(batch);
}
