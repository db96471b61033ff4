import type { Layout } from '../../../model/evidence/resources.ts';
import type { PipelineLayout } from './pipelines.ts';

type Binding = Layout['bindings'][number];

function kindOf({ buffer, sampler, texture, storageTexture }: GPUBindGroupLayoutEntry): Binding['kind'] {
  if (buffer) return (buffer.type ?? 'uniform') === 'uniform' ? 'uniform buffer' : 'storage buffer';
  if (sampler) return sampler.type === 'comparison' ? 'comparison sampler' : 'sampler';
  if (texture) return texture.sampleType === 'depth' ? 'depth texture' : 'texture';
  return storageTexture ? 'storage texture' : 'external texture';
}

export function describeLayout({ label, groups }: PipelineLayout): Layout {
  const stageBits = {
    vertex: GPUShaderStage.VERTEX,
    fragment: GPUShaderStage.FRAGMENT,
    compute: GPUShaderStage.COMPUTE,
  };
  const bindings = groups.flatMap(({ entries }, group) =>
    entries.map((entry) => {
      const stages = Object.entries(stageBits).flatMap(([stage, bit]) => (entry.visibility & bit ? stage : []));
      return { group, binding: entry.binding, kind: kindOf(entry), stages };
    }),
  );
  // three labels a pipeline `renderPipeline_<material>_<id>`.
  return { pipeline: label.replace(/^(render|compute)Pipeline_|_\d+$/g, ''), groups: groups.length, bindings };
}
