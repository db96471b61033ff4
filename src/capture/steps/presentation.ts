import { choosePairs } from '../../model/evidence/frame-pairs.ts';
import {
  type Comparison,
  type FramePair,
  logLineSchema,
  type PresentationPart,
} from '../../model/evidence/presentation.ts';
import { PresentationLog } from '../../model/evidence/presentation-log.ts';
import { slug } from '../../model/slug.ts';
import type { CaptureContext } from '../step.ts';

const FRAMES_PER_CALL = 20;
const LOG_FILE = 'presentation-log.jsonl';
const UNTESTED = { comparisons: [], pictures: [] };

async function takeLog({ plan, open, progress }: CaptureContext): Promise<string[]> {
  const session = await open({ replay: true });
  const chunks: string[][] = [];
  for (let from = -plan.warmupFrames; from < plan.frames; from += FRAMES_PER_CALL) {
    progress('frame', Math.max(0, from), plan.frames);
    chunks.push(await session.page.presentation.logFrames(from, Math.min(from + FRAMES_PER_CALL, plan.frames)));
  }
  return chunks.flat();
}

/** Only the log says which frames are worth reading, so the trace runs again, in a fresh page. */
async function testRegions(context: CaptureContext, pairs: FramePair[]): Promise<Omit<PresentationPart, 'log'>> {
  const session = await context.open({ replay: true, plainShadows: true });
  await session.page.presentation.planTest(pairs);
  const comparisons: Comparison[] = [];
  const lastFrame = Math.max(...pairs.map(({ frame }) => frame));
  for (let frame = -context.plan.warmupFrames; frame <= lastFrame; frame++) {
    context.progress('testing frame', Math.max(0, frame), lastFrame + 1);
    comparisons.push(...(await session.page.presentation.testFrame(frame)));
  }
  const pictures: PresentationPart['pictures'] = [];
  for (const { view, frame, image } of await session.page.presentation.pictures()) {
    const file = `${slug(view)}.region.png`;
    await context.saveImage(file, image);
    pictures.push({ view, frame, file });
  }
  return { comparisons, pictures };
}

export async function capturePresentation(context: CaptureContext): Promise<PresentationPart> {
  const lines = context.mayEmitRecords() ? await takeLog(context) : [];
  const rows = lines.map((line) => JSON.parse(line));
  if (rows.every(({ type }) => type.startsWith('observed/'))) return { log: null, ...UNTESTED };
  await context.saveFile(LOG_FILE, `${lines.join('\n')}\n`);
  // The check names a malformed record; here it only rules out the second run.
  const pairs = choosePairs(new PresentationLog(logLineSchema.array().safeParse(rows).data ?? []));
  return { log: LOG_FILE, ...(pairs.length > 0 ? await testRegions(context, pairs) : UNTESTED) };
}
