import type { CaseEvidence } from '../model/evidence/case.ts';
import type { PageDriver } from './driver.ts';
import type { Session } from './step.ts';

function textsIn(part: unknown): string[] {
  const texts = new Set<string>();
  JSON.stringify(part, (_, value) => {
    if (typeof value === 'string') texts.add(value);
    return value;
  });
  return [...texts];
}

/** Adds to the evidence where a user can find each object that a check's part names. No verdict rests on that. */
export async function noteOrigins(
  evidence: CaseEvidence,
  part: unknown,
  session: Session,
  driver: PageDriver,
): Promise<void> {
  const known = evidence.origins ?? [];
  const texts = textsIn(part).filter((text) => known.every(({ name }) => name !== text));
  for (const { name, place, groups, file, component, stack = '' } of await session.page.origins
    .of(texts)
    .catch(() => [])) {
    const line = driver.locateSource ? await driver.locateSource(stack) : driver.locate(stack)[0];
    const origin = [
      place && `at (${place})`,
      groups && !name.endsWith(` in ${groups}`) && `in ${groups}`,
      file && `from ${file}`,
      component && `in <${component}>`,
      line && `made at ${line.replace(/:\d+$/, '')}`,
    ].filter(Boolean);
    if (origin.length > 0 && !evidence.origins?.some((each) => each.name === name))
      evidence.origins = [...(evidence.origins ?? []), { name, origin: origin.join(', ') }];
  }
}
