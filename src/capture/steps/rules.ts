import type { RulesEvidence } from '../../model/evidence/rules.ts';
import type { CaptureContext } from '../step.ts';

/** Keeps each call into the page well inside its time limit. */
const FRAMES_PER_CALL = 20;

export async function captureRules({ plan, open, progress }: CaptureContext): Promise<RulesEvidence> {
  const session = await open({ replay: true, blind: true });
  await session.page.rules.warmUp();
  for (let from = 0; from < plan.frames; from += FRAMES_PER_CALL) {
    progress('frame', from, plan.frames);
    await session.page.rules.runFrames(from, Math.min(plan.frames, from + FRAMES_PER_CALL));
  }
  for (const view of session.views) await session.page.rules.visitView(view);
  return session.page.rules.evidence();
}
