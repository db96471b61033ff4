import type { RulesEvidence } from '../../../model/evidence/rules.ts';
import { type Pipeline, passEnded } from '../../renderer/passes.ts';
import type { RendererProbe } from '../../renderer/probe.ts';

/** The result tells of all that has been drawn since this call. */
export function watchSamplers(probe: RendererProbe): () => RulesEvidence['mostSamplers'] {
  const seen = new Set<Pipeline>();
  passEnded.listen(({ pipelines }) => {
    for (const pipeline of pipelines) seen.add(pipeline);
  });
  return () => {
    const uses = probe.layoutsOf([...seen]).map(({ pipeline, bindings }) => ({
      material: pipeline,
      count: bindings.filter(({ kind, stages }) => kind.endsWith('sampler') && stages.includes('fragment')).length,
    }));
    return uses.sort((a, b) => b.count - a.count)[0];
  };
}
