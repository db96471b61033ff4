import { freeOrPostpone } from '../../renderer/postponed-frees.ts';
import {
  describeBuffer,
  describeTexture,
  liveResources,
  noteCreated,
  type ResourceInfo,
  type TextureInfo,
  textureCopied,
  type ViewInfo,
} from '../../renderer/resources.ts';
import { intercept } from '../../runtime/intercept.ts';
import { isProbing } from './device.ts';

const infos = new WeakMap<GPUTexture | GPUBuffer, ResourceInfo>();
const views = new WeakMap<GPUTextureView, ViewInfo>();

function describe(texture: GPUTexture): TextureInfo {
  const { format, width, height, depthOrArrayLayers: layers, sampleCount: samples, dimension, label } = texture;
  return describeTexture({ label, format, width, height, layers, samples, dimension }, texture.mipLevelCount);
}

export function watchResources(withStacks: boolean): void {
  const track = (resource: GPUTexture | GPUBuffer, info: ResourceInfo): void => {
    if (isProbing()) return;
    infos.set(resource, info);
    noteCreated(info, withStacks);
  };
  const release = (original: () => undefined, _: [], resource: GPUTexture | GPUBuffer): undefined => {
    const info = infos.get(resource);
    if (!info) return original();
    liveResources.delete(info);
    return freeOrPostpone(original);
  };

  intercept(GPUDevice.prototype, 'createTexture', (original, args) => {
    const texture = original(...args);
    track(texture, describe(texture));
    return texture;
  });
  intercept(GPUDevice.prototype, 'createBuffer', (original, args) => {
    const buffer = original(...args);
    track(buffer, describeBuffer(buffer.label, buffer.size, (buffer.usage & GPUBufferUsage.UNIFORM) !== 0));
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
  if (!infos.has(attachment)) infos.set(attachment, describe(attachment));
  return { texture: attachment, info: infos.get(attachment) as TextureInfo, layer: 0 };
}
