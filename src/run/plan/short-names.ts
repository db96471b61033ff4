import type { PlannedCase } from '../../model/evidence/manifest.ts';

const wordsOf = ({ plan }: PlannedCase): string =>
  plan.scene
    .replace(/^(127\.0\.0\.1|\[::1\])/, 'localhost')
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    ?.join('-') ?? '';

/** An app that is named after its address gets a folder that can be typed, such as `localhost-5173`, if no other scene has it. */
export const withShortNames = (cases: PlannedCase[]): PlannedCase[] =>
  cases.map((planned) => {
    const { scene, source } = planned.plan;
    if (source.kind !== 'url' || !scene.startsWith(new URL(source.url).host)) return planned;
    const shortName = wordsOf(planned);
    const isTaken = cases.some((other) => other.plan.scene !== scene && wordsOf(other) === shortName);
    return isTaken ? planned : { ...planned, shortName };
  });
