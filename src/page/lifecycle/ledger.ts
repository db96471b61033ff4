import type { BufferGeometry, Object3D, WebGPURenderer } from 'three/webgpu';
import type { Survivors } from '../../model/evidence/lifecycle.ts';
import { passBegun } from '../probes/gpu/passes.ts';
import { liveResources, type ResourceInfo, resourceCreated } from '../probes/gpu/resources.ts';
import { intercept } from '../probes/intercept.ts';
import type { ShadowLight } from '../probes/three/internals.ts';
import { purposeOf } from '../probes/three/render-calls.ts';
import { lightNameOf, nameOf } from '../probes/three/scene-graph.ts';
import { builtShadowNode } from '../probes/three/shadow-terms.ts';

export type Growth = Omit<Survivors, 'place'> & { stack?: string };

interface Origin {
  object?: Object3D;
  geometry?: BufferGeometry;
  isShadowMap?: boolean;
  light?: ShadowLight;
}

function sortOf(info: ResourceInfo, origin: Origin | undefined): Survivors['sort'] {
  if (info.kind === 'texture') return origin?.isShadowMap ? 'shadow map' : 'texture';
  return info.usage & GPUBufferUsage.UNIFORM ? 'uniform buffer' : 'buffer';
}

function exampleOf(info: ResourceInfo): string {
  const shape = info.kind === 'texture' ? `${info.width}x${info.height} ${info.format}` : `${info.bytes} bytes`;
  return info.label ? `${shape} "${info.label}"` : shape;
}

/** Knows for whom each texture and buffer was made, and which sorts of them pile up. */
export class Ledger {
  private readonly origins = new WeakMap<ResourceInfo, Origin>();
  private readonly disposed = new WeakSet<BufferGeometry>();

  constructor(renderer: WebGPURenderer) {
    let drawing: Origin = {};
    const noteDisposal = ({ target }: { target: BufferGeometry }): void => void this.disposed.add(target);
    intercept(renderer, 'renderObject', (original, args) => {
      const outer = drawing;
      const [object, , , geometry] = args;
      drawing = { object, geometry };
      geometry.addEventListener('dispose', noteDisposal);
      original(...args);
      drawing = outer;
    });
    resourceCreated.listen((info) => this.origins.set(info, drawing));
    passBegun.listen((pass) => {
      const { role, light } = purposeOf(pass);
      if (role !== 'picture')
        for (const { info } of pass.attachments) this.origins.set(info, { isShadowMap: true, light });
    });
  }

  /** What is alive now beyond `earlier`, by sort, over `laps` laps. What merely replaced something alike is no growth. */
  growthSince(earlier: ResourceInfo[], laps: number): Growth[] {
    const groups = new Map<string, { count: number; bytes: number; newest?: ResourceInfo }>();
    const add = (info: ResourceInfo, sign: number): void => {
      const origin = this.origins.get(info);
      const key = [sortOf(info, origin), this.stockDefect(info, origin)].join();
      const { count = 0, bytes = 0, newest } = groups.get(key) ?? {};
      const isNew = sign > 0 && !old.has(info) && info.bytes >= (newest?.bytes ?? 0);
      groups.set(key, { count: count + sign, bytes: bytes + sign * info.bytes, newest: isNew ? info : newest });
    };
    const old = new Set(earlier);
    for (const info of earlier) add(info, -1);
    for (const info of liveResources) add(info, 1);
    return [...groups.values()].flatMap(({ count, bytes, newest }) => {
      if (!newest || count < laps || bytes <= 0) return [];
      const origin = this.origins.get(newest);
      return {
        sort: sortOf(newest, origin),
        example: exampleOf(newest),
        owner: origin?.light ? lightNameOf(origin.light) : origin?.object && nameOf(origin.object),
        stockDefect: this.stockDefect(newest, origin),
        stack: newest.stack,
        countPerLap: count / laps,
        bytesPerLap: bytes / laps,
      };
    });
  }

  private stockDefect(info: ResourceInfo, origin: Origin | undefined): Survivors['stockDefect'] {
    if (origin?.light && '_cascades' in (builtShadowNode(origin.light) ?? {})) return 'csm';
    return sortOf(info, origin) === 'buffer' && origin?.geometry && this.disposed.has(origin.geometry)
      ? 'geometry'
      : undefined;
  }
}
