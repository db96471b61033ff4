import type { Inventory, Layout, Target } from '../../../model/evidence/resources.ts';
import type { Stage } from '../../stage/stage.ts';
import { passEnded } from '../../webgpu/api/passes.ts';
import { computeLayouts, type PipelineLayout } from '../../webgpu/api/pipelines.ts';
import { liveResources } from '../../webgpu/api/resources.ts';
import { bytesPerTexel } from '../../webgpu/api/texel-bytes.ts';
import { liveTargets, noteSampledTargets, type ShadowTarget } from '../../webgpu/workload/targets.ts';

type Binding = Layout['bindings'][number];

const bytesOf = (items: { bytes: number }[]): number => items.reduce((total, { bytes }) => total + bytes, 0);

function describeTarget({ name, light, role, info: { format, width, height, layers, bytes } }: ShadowTarget): Target {
  return { name, light, role, format, width, height, layers, texelBytes: bytesPerTexel(format), bytes };
}

function kindOf({ buffer, sampler, texture, storageTexture }: GPUBindGroupLayoutEntry): Binding['kind'] {
  if (buffer) return (buffer.type ?? 'uniform') === 'uniform' ? 'uniform buffer' : 'storage buffer';
  if (sampler) return sampler.type === 'comparison' ? 'comparison sampler' : 'sampler';
  if (texture) return texture.sampleType === 'depth' ? 'depth texture' : 'texture';
  return storageTexture ? 'storage texture' : 'external texture';
}

function describeLayout({ label, groups }: PipelineLayout): Layout {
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

/** Follows what a scene allocates and binds, and keeps the most that any frame needed. */
export class InventoryKeeper {
  private readonly seen = new WeakSet<PipelineLayout>();
  private readonly layouts = new Map<string, Layout>();
  private readonly peaks: Record<Target['role'], Target[]> = { shadow: [], contact: [] };
  private readonly most = { allBytes: 0, longestSide: { value: 0, name: '' }, mostLayers: { value: 0, name: '' } };

  constructor() {
    passEnded.listen(({ pipelines }) => {
      for (const pipeline of pipelines) this.notePipeline(pipeline);
    });
  }

  get inventory(): Inventory {
    return {
      ...this.most,
      targets: [...this.peaks.shadow, ...this.peaks.contact],
      layouts: [...this.layouts.values()],
    };
  }

  noteFrame({ scene, renderer }: Stage): void {
    const { most, peaks } = this;
    for (const layout of computeLayouts) this.notePipeline(layout);
    noteSampledTargets(scene, renderer);
    const targets = liveTargets().map(describeTarget);
    for (const role of ['shadow', 'contact'] as const) {
      const own = targets.filter((target) => target.role === role);
      if (bytesOf(own) > bytesOf(peaks[role])) peaks[role] = own;
    }
    most.allBytes = Math.max(most.allBytes, bytesOf([...liveResources]));
    for (const resource of liveResources) {
      if (resource.kind !== 'texture' || resource.dimension !== '2d') continue;
      const { width, height, layers, label, format } = resource;
      const name = label || `${width}x${height} ${format}`;
      if (Math.max(width, height) > most.longestSide.value) most.longestSide = { value: Math.max(width, height), name };
      if (layers > most.mostLayers.value) most.mostLayers = { value: layers, name };
    }
  }

  private notePipeline(pipeline: PipelineLayout): void {
    if (this.seen.has(pipeline)) return;
    this.seen.add(pipeline);
    const layout = describeLayout(pipeline);
    const key = JSON.stringify([layout.groups, layout.bindings]);
    if (!this.layouts.has(key)) this.layouts.set(key, layout);
  }
}
