import type { CacheChunk, CachePart } from '../../model/evidence/cache.ts';
import type { CaptureContext } from '../step.ts';
import { captureTruth } from './truth.ts';

const FRAMES_PER_CALL = 20;
const FILES = { records: 'commit-log.jsonl', frames: 'shadow-passes.jsonl' };

const jsonLines = (rows: object[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

export async function captureCache(context: CaptureContext): Promise<CachePart> {
  const { plan, open, saveFile, mayEmitRecords } = context;
  if (!mayEmitRecords()) return { log: null };
  const session = await open({ blind: true });
  const chunks: CacheChunk[] = [];
  for (let from = -plan.warmupFrames; from < plan.frames; from += FRAMES_PER_CALL) {
    context.progress('frame', Math.max(0, from), plan.frames);
    chunks.push(await session.page.cache.runFrames(from, Math.min(from + FRAMES_PER_CALL, plan.frames)));
  }
  const records = chunks.flatMap((chunk) => chunk.records);
  if (records.length === 0) return { log: null };
  await saveFile(FILES.records, jsonLines(records));
  await saveFile(FILES.frames, jsonLines(chunks.flatMap((chunk) => chunk.frames)));
  const truth = plan.checks.includes('truth') ? undefined : await captureTruth(context);
  return { log: { ...FILES, unwatchedPasses: chunks[0].passesBefore }, truth };
}
