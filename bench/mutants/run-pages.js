import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { truthCheck } from '../../dist/checks/truth/check.js';
import { catalogOf } from '../../dist/judge/catalog.js';
import { judgeCase } from '../../dist/judge/judge-case.js';
import { NO_GATES } from '../../dist/model/config/gates.js';
import { runModules } from '../support/timed-cli.js';

const catalog = catalogOf([truthCheck]);

/** The verdict that a run of this view alone would get. */
function judgeView(folder, evidence, view) {
  const samples = evidence.parts.truth?.samples.filter((sample) => sample.view === view) ?? [];
  const own = { ...evidence, parts: { truth: { samples } } };
  const { verdict, findings } = judgeCase(
    { evidence: own, measurements: [], gates: NO_GATES, capturedGates: NO_GATES },
    catalog,
  );
  return { verdict, message: findings[0]?.message ?? '', picture: join(folder, `${view}.picture.png`) };
}

/** Runs each page, a scene with its `mutants`, and returns it with a `result` for each of those and for the `good` view. */
export function runPages(pages, { size, adapter, keepsSamples }) {
  return ['webgl', 'webgpu'].flatMap((renderer) => {
    const own = pages.filter((page) => page.renderer === renderer);
    const modules = own.map(({ scene, mutants, scale }, index) => [
      `${scene.name}-${index}`,
      scene.source({ mutants, scale }),
    ]);
    const flags = ['--check', 'truth', '--frames', '1', '--size', size, '--renderer', renderer, '--adapter', adapter];
    const env = { SHADOWCHECK_SAMPLES: keepsSamples ? 'all' : 'none' };
    const { cases, environment } = runModules(Object.fromEntries(modules), flags, env);
    return own.flatMap((page, index) => {
      const { folder, verdict } = cases[index];
      if (verdict === 'skipped') return [];
      const { evidence } = JSON.parse(readFileSync(join(folder, 'evidence.json'), 'utf8'));
      const results = page.mutants.map((mutant, view) => ({
        ...page,
        ...mutant,
        mutant,
        result: judgeView(folder, evidence, `mutant-${view}`),
      }));
      return { ...page, environment, results, result: judgeView(folder, evidence, 'default') };
    });
  });
}
