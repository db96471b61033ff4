import { expect, test } from 'vitest';
import { REVISIONS, runScenes, sceneCalling } from '../../support/cli.ts';

const CHECKS = 'shimmer,truth,contact,trace,cache,resources,lifecycle,rules';

test.each(REVISIONS)("r%s: both nodes pass shadowcheck's own checks on either back end", async (three) => {
  const scene = (node) => sceneCalling('cache/fairground.js', 'buildFairground', { node });
  const flags = ['--three', three, '--renderer', 'webgpu,webgl-fallback', '--check', CHECKS];
  const { report, output } = await runScenes(
    { clipmap: scene('clipmap'), atlas: scene('atlas') },
    [...flags, '--size', '192x108', '--frames', '4'],
    { profile: 'compatibility' },
  );
  expect(
    report.cases.map(({ verdict }) => verdict),
    output,
  ).toEqual(['pass', 'pass', 'pass', 'pass']);
});
