import { intercept } from '../intercept.ts';
import type { DrawCommand } from './draws.ts';
import { type TextureInfo, viewInfo } from './resources.ts';

const textures = new WeakMap<GPUBindGroup, TextureInfo[]>();

export function watchBindGroups(): void {
  intercept(GPUDevice.prototype, 'createBindGroup', (original, [descriptor]) => {
    const group = original(descriptor);
    const bound = [...descriptor.entries].flatMap(({ resource }) =>
      resource instanceof GPUTextureView || resource instanceof GPUTexture ? viewInfo(resource).info : [],
    );
    textures.set(group, bound);
    return group;
  });
}

export const texturesBoundBy = ({ bindGroups }: DrawCommand): TextureInfo[] =>
  bindGroups.flatMap(([, group]) => textures.get(group as GPUBindGroup) ?? []);
