import { expect, test } from 'vitest';
import { caseOf, runScenes, sceneCalling } from '../support/cli.ts';

const fairground = (options) => sceneCalling('cache/fairground.js', 'buildFairground', options);

test('one line gives true shadows of every kind of caster, and a commit log that holds', async () => {
  const scenes = {
    clipmap: `${fairground({ node: 'clipmap', scale: 0.01 })}
      export const rendererOptions = { reversedDepthBuffer: true };`,
    atlas: fairground({ node: 'atlas', scale: 100, post: true }),
  };
  const { report, output } = await runScenes(scenes, ['--check', 'truth,cache', '--size', '192x108', '--frames', '3']);
  for (const name of Object.keys(scenes)) {
    const { verdict, numbers } = caseOf(report, name);
    expect(verdict, output).toBe('pass');
    expect(numbers['truth.errorRatio'].value, name).toBeLessThan(0.015);
    expect(numbers['cache.commits.mean'].value, name).toBeGreaterThan(0);
  }
});
