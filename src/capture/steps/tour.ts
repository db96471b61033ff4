import type { CheckId } from '../../model/config/plan.ts';
import type { CaptureContext, Tour } from '../step.ts';

/** These watch the same frames and change none, so one page and one flight along the path serve them all. */
export const TOURING = ['resources', 'lifecycle', 'rules'] as const;

export const isTouring = (check: CheckId): boolean => TOURING.some((each) => each === check);

/** Those before the first that needs another page. */
export const touringFirst = (checks: CheckId[]): CheckId[] =>
  checks.filter((_, index) => checks.slice(0, index + 1).every(isTouring));

/** The evidence is taken at once, since `lifecycle` goes on to resize and rebuild the scene. */
export async function takeTour({ open, progress }: CaptureContext, checks: CheckId[]): Promise<Tour> {
  const session = await open({
    replay: true,
    stacks: checks.includes('lifecycle'),
    blind: !checks.includes('resources'),
  });
  const { page } = session;
  const frames = await page.tour.plan();
  for (const check of TOURING) if (checks.includes(check)) await page[check].observe();
  for (let done = 0; done < frames; done = await page.tour.advance()) progress('frame', done, frames);
  return {
    session,
    checks,
    resources: checks.includes('resources') ? await page.resources.evidence() : undefined,
    rules: checks.includes('rules') ? await page.rules.evidence() : undefined,
  };
}
