import type { Inventory, Layout, Target } from '../../../model/evidence/resources.ts';
import { type Pipeline, passEnded } from '../../renderer/passes.ts';
import type { RendererProbe } from '../../renderer/probe.ts';
import { liveResources } from '../../renderer/resources.ts';
import { bytesPerTexel } from '../../renderer/texel-bytes.ts';
import { liveTargets, noteSampledTargets, type ShadowTarget } from '../../renderer/workload/targets.ts';
import type { Stage } from '../../stage/stage.ts';

const bytesOf = (items: { bytes: number }[]): number => items.reduce((total, { bytes }) => total + bytes, 0);

function describeTarget({ name, light, role, info: { format, width, height, layers, bytes } }: ShadowTarget): Target {
  return { name, light, role, format, width, height, layers, texelBytes: bytesPerTexel(format), bytes };
}

/** Follows what a scene allocates and binds, and keeps the most that any frame needed. */
export class InventoryKeeper {
  private readonly pipelines = new Set<Pipeline>();
  private readonly peaks: Record<Target['role'], Target[]> = { shadow: [], contact: [] };
  private readonly most = { allBytes: 0, longestSide: { value: 0, name: '' }, mostLayers: { value: 0, name: '' } };

  constructor() {
    passEnded.listen(({ pipelines }) => {
      for (const pipeline of pipelines) this.pipelines.add(pipeline);
    });
  }

  inventory(probe: RendererProbe): Inventory {
    const layouts = new Map<string, Layout>();
    for (const layout of probe.layoutsOf([...this.pipelines])) {
      const key = JSON.stringify([layout.groups, layout.bindings]);
      if (!layouts.has(key)) layouts.set(key, layout);
    }
    const targets = [...this.peaks.shadow, ...this.peaks.contact];
    return { ...this.most, targets, layouts: [...layouts.values()] };
  }

  noteFrame({ scene, renderer }: Stage): void {
    const { most, peaks } = this;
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
}
