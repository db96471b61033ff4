import type { TextureInfo } from '../../renderer/resources.ts';
import { intercept } from '../../runtime/intercept.ts';
import type { GpuCommand } from './draws.ts';
import { viewInfo } from './resources.ts';

const bindings = new WeakMap<GPUBindGroup, GPUBindGroupEntry[]>();

/** three fills the same descriptors again for its next group. */
const copied = (entry: GPUBindGroupEntry): GPUBindGroupEntry => ({ ...entry });

export function watchBindGroups(): void {
  intercept(GPUDevice.prototype, 'createBindGroup', (original, [descriptor]) => {
    const group = original(descriptor);
    bindings.set(group, Array.from(descriptor.entries, copied));
    return group;
  });
}

const textureOf = (entry: GPUBindGroupEntry | undefined): TextureInfo | undefined =>
  entry?.resource instanceof GPUTextureView || entry?.resource instanceof GPUTexture
    ? viewInfo(entry.resource).info
    : undefined;

const entriesOf = (args: unknown[] | undefined): GPUBindGroupEntry[] => bindings.get(args?.[1] as GPUBindGroup) ?? [];

export const texturesBoundBy = ({ bindGroups }: GpuCommand): TextureInfo[] =>
  bindGroups.flatMap(entriesOf).flatMap((entry) => textureOf(entry) ?? []);

export const textureBoundAt = ({ bindGroups }: GpuCommand, group: number, binding: number): TextureInfo | undefined =>
  textureOf(entriesOf(bindGroups[group]).find((entry) => entry.binding === binding));
