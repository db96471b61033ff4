import type { TextureInfo } from '../../renderer/resources.ts';
import { intercept } from '../../runtime/intercept.ts';
import type { GpuCommand } from './draws.ts';
import { viewInfo } from './resources.ts';

const textures = new WeakMap<GPUBindGroup, Map<number, TextureInfo>>();

export function watchBindGroups(): void {
  intercept(GPUDevice.prototype, 'createBindGroup', (original, [descriptor]) => {
    const group = original(descriptor);
    const bound = new Map<number, TextureInfo>();
    for (const { binding, resource } of descriptor.entries) {
      if (resource instanceof GPUTextureView || resource instanceof GPUTexture)
        bound.set(binding, viewInfo(resource).info);
    }
    textures.set(group, bound);
    return group;
  });
}

export const texturesBoundBy = ({ bindGroups }: GpuCommand): TextureInfo[] =>
  bindGroups.flatMap(([, group]) => [...(textures.get(group as GPUBindGroup)?.values() ?? [])]);

export const textureBoundAt = ({ bindGroups }: GpuCommand, group: number, binding: number): TextureInfo | undefined =>
  textures.get(bindGroups[group]?.[1] as GPUBindGroup)?.get(binding);
