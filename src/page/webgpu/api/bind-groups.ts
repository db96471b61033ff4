import type { TextureInfo } from '../../renderer/resources.ts';
import { intercept } from '../../runtime/intercept.ts';
import type { GpuCommand } from './draws.ts';
import { viewInfo } from './resources.ts';

type Bindings = { layout: GPUBindGroupLayout; entries: GPUBindGroupEntry[] };

const bindings = new WeakMap<GPUBindGroup, Bindings>();

/** three fills the same descriptors again for its next group. */
const copied = ({ binding, resource }: GPUBindGroupEntry): GPUBindGroupEntry => ({
  binding,
  resource: 'buffer' in resource ? { ...resource } : resource,
});

export function watchBindGroups(): void {
  intercept(GPUDevice.prototype, 'createBindGroup', (original, [descriptor]) => {
    const group = original(descriptor);
    bindings.set(group, { layout: descriptor.layout, entries: Array.from(descriptor.entries, copied) });
    return group;
  });
}

export const bindingsOf = (group: GPUBindGroup): Bindings | undefined => bindings.get(group);

const textureOf = (entry: GPUBindGroupEntry | undefined): TextureInfo | undefined =>
  entry?.resource instanceof GPUTextureView || entry?.resource instanceof GPUTexture
    ? viewInfo(entry.resource).info
    : undefined;

const entriesOf = (args: unknown[] | undefined): GPUBindGroupEntry[] =>
  bindings.get(args?.[1] as GPUBindGroup)?.entries ?? [];

export const texturesBoundBy = ({ bindGroups }: GpuCommand): TextureInfo[] =>
  bindGroups.flatMap(entriesOf).flatMap((entry) => textureOf(entry) ?? []);

export const textureBoundAt = ({ bindGroups }: GpuCommand, group: number, binding: number): TextureInfo | undefined =>
  textureOf(entriesOf(bindGroups[group]).find((entry) => entry.binding === binding));
