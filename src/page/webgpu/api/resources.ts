import { intercept, Signal } from '../../runtime/intercept.ts';
import { isProbing } from './device.ts';
import { bytesPerTexel } from './texel-bytes.ts';

interface Allocation {
  id: number;
  label: string;
  bytes: number;
  stack?: string;
}

export interface TextureInfo extends Allocation {
  kind: 'texture';
  format: GPUTextureFormat;
  width: number;
  height: number;
  layers: number;
  samples: number;
  dimension: GPUTextureDimension;
}

export interface BufferInfo extends Allocation {
  kind: 'buffer';
  usage: number;
}

export type ResourceInfo = TextureInfo | BufferInfo;

export interface ViewInfo {
  texture: GPUTexture;
  info: TextureInfo;
  layer: number;
}

/** Created and not yet destroyed. What is only dropped stays here: when the collector frees it is not ours to know. */
export const liveResources = new Set<ResourceInfo>();
export const resourceCreated = new Signal<[ResourceInfo]>();
export const textureCopied = new Signal<[source: ViewInfo, destination: ViewInfo]>();

const infos = new WeakMap<GPUTexture | GPUBuffer, ResourceInfo>();
const views = new WeakMap<GPUTextureView, ViewInfo>();
let nextId = 0;

function describeTexture(texture: GPUTexture): TextureInfo {
  const { format, width, height, depthOrArrayLayers: layers, sampleCount: samples, dimension, label } = texture;
  let texels = 0;
  for (let mip = 0; mip < texture.mipLevelCount; mip++) {
    const depth = dimension === '3d' ? Math.max(1, layers >> mip) : layers;
    texels += Math.max(1, width >> mip) * Math.max(1, height >> mip) * depth;
  }
  const bytes = Math.ceil(texels * samples * bytesPerTexel(format));
  return { kind: 'texture', id: nextId++, label, bytes, format, width, height, layers, samples, dimension };
}

export function watchResources(withStacks: boolean): void {
  const track = (resource: GPUTexture | GPUBuffer, info: ResourceInfo): void => {
    if (isProbing()) return;
    if (withStacks) info.stack = new Error().stack;
    infos.set(resource, info);
    liveResources.add(info);
    resourceCreated.send(info);
  };
  const release = (original: () => undefined, _: [], resource: GPUTexture | GPUBuffer): undefined => {
    const info = infos.get(resource);
    if (info) liveResources.delete(info);
    return original();
  };

  intercept(GPUDevice.prototype, 'createTexture', (original, args) => {
    const texture = original(...args);
    track(texture, describeTexture(texture));
    return texture;
  });
  intercept(GPUDevice.prototype, 'createBuffer', (original, args) => {
    const buffer = original(...args);
    track(buffer, { kind: 'buffer', id: nextId++, label: buffer.label, bytes: buffer.size, usage: buffer.usage });
    return buffer;
  });
  intercept(GPUTexture.prototype, 'destroy', release);
  intercept(GPUBuffer.prototype, 'destroy', release);
  intercept(GPUCommandEncoder.prototype, 'copyTextureToTexture', (original, args) => {
    if (!isProbing()) textureCopied.send(viewInfo(args[0].texture), viewInfo(args[1].texture));
    return original(...args);
  });
  intercept(GPUTexture.prototype, 'createView', (original, [descriptor], texture) => {
    const view = original(descriptor);
    views.set(view, { ...viewInfo(texture), layer: descriptor?.baseArrayLayer ?? 0 });
    return view;
  });
}

/** An attachment may be given as a texture or as a view. A canvas's textures are described but never counted. */
export function viewInfo(attachment: GPUTexture | GPUTextureView): ViewInfo {
  if (!(attachment instanceof GPUTexture)) return views.get(attachment) as ViewInfo;
  if (!infos.has(attachment)) infos.set(attachment, describeTexture(attachment));
  return { texture: attachment, info: infos.get(attachment) as TextureInfo, layer: 0 };
}
