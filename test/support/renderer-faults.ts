import { expect } from 'vitest';
import { outcomeOf } from './apps.ts';
import { caseOf, failuresOf, runScenes, sceneCalling } from './cli.ts';

export const TRUTH = ['--check', 'truth', '--size', '320x180', '--frames', '1'];

const bothWays = (name, sceneOf) => ({ [name]: sceneOf(true), [`${name}-repaired`]: sceneOf(false) });
export const lamp = bothWays('missing-point-near', (faulty) =>
  sceneCalling('cases/missing-point-near.js', 'build', faulty),
);
export const webGlFault = (name) =>
  bothWays(name, (faulty) => sceneCalling('faults/webgl.js', 'buildWebGlFault', name, faulty));

/** Each source must fail with the kind that its name begins with, or pass if it is a repair. */
export async function expectKinds(renderer, revision, sources) {
  const { report } = await runScenes(sources, [...TRUTH, '--renderer', renderer, '--three', revision]);
  for (const name of Object.keys(sources))
    expect.soft(outcomeOf(report, name), name).toBe(name.endsWith('repaired') ? 'pass' : name.split('-')[0]);
  if (sources['parity-discard'])
    expect(failuresOf(caseOf(report, 'parity-discard'))[0].hint).toContain('customDepthMaterial');
  expect(report.environment).toMatchObject({ renderer, three: revision });
}
