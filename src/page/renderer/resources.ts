import { Signal } from '../runtime/intercept.ts';
import { bytesPerTexel } from './texel-bytes.ts';

interface Allocation {
  id: number;
  label: string;
  bytes: number;
  stack?: string;
}

export interface TextureInfo extends Allocation {
  kind: 'texture';
  /** By its WebGPU name, under every renderer. */
  format: string;
  width: number;
  height: number;
  layers: number;
  samples: number;
  dimension: '1d' | '2d' | '3d';
}

export interface BufferInfo extends Allocation {
  kind: 'buffer';
  holdsUniforms: boolean;
}

export type ResourceInfo = TextureInfo | BufferInfo;

export interface ViewInfo {
  /** The graphics API's own object. */
  texture: object;
  info: TextureInfo;
  layer: number;
}

/** Created and not yet destroyed. What is only dropped stays here: when the collector frees it is not ours to know. */
export const liveResources = new Set<ResourceInfo>();
export const resourceCreated = new Signal<[ResourceInfo]>();
export const textureCopied = new Signal<[source: ViewInfo, destination: ViewInfo]>();

let nextId = 0;

export function describeTexture(shape: Omit<TextureInfo, 'kind' | 'id' | 'bytes'>, mipLevels: number): TextureInfo {
  const { format, width, height, layers, samples, dimension } = shape;
  let texels = 0;
  for (let mip = 0; mip < mipLevels; mip++) {
    const depth = dimension === '3d' ? Math.max(1, layers >> mip) : layers;
    texels += Math.max(1, width >> mip) * Math.max(1, height >> mip) * depth;
  }
  return { ...shape, kind: 'texture', id: nextId++, bytes: Math.ceil(texels * samples * bytesPerTexel(format)) };
}

export function describeBuffer(label: string, bytes: number, holdsUniforms: boolean): BufferInfo {
  return { kind: 'buffer', id: nextId++, label, bytes, holdsUniforms };
}

export function noteCreated(info: ResourceInfo, withStack: boolean): void {
  if (withStack) info.stack = new Error().stack;
  liveResources.add(info);
  resourceCreated.send(info);
}
