import { bindingsOf } from '../api/bind-groups.ts';
import { probe } from '../api/device.ts';
import type { GpuCommand } from '../api/draws.ts';
import { viewDescriptorOf, viewInfo } from '../api/resources.ts';
import { aboutToWrite, type Resource, uniformBytesOf } from '../repeats/contents.ts';

/** For all samples that are kept at one time. */
const MOST_COPIED_BYTES = 2 ** 29;
/** Compressed textures are copied by blocks, and not by every device. */
const COMPRESSED = /^(bc|etc2|eac|astc)/;

let copiedBytes = 0;

const bytesOf = (resource: Resource): number =>
  resource instanceof GPUBuffer ? resource.size : viewInfo(resource).info.bytes;

function sourceOf(resource: GPUBindingResource): Resource | undefined {
  if (resource instanceof GPUBuffer || resource instanceof GPUTexture) return resource;
  if (resource instanceof GPUTextureView) return viewInfo(resource).texture as GPUTexture;
  return (resource as GPUBufferBinding).buffer;
}

const isStorage = (resource: Resource): boolean =>
  Boolean(resource.usage & (resource instanceof GPUBuffer ? GPUBufferUsage.STORAGE : GPUTextureUsage.STORAGE_BINDING));

const isCopyable = (resource: Resource): boolean =>
  resource instanceof GPUBuffer
    ? Boolean(resource.usage & GPUBufferUsage.COPY_SRC)
    : Boolean(resource.usage & GPUTextureUsage.COPY_SRC) && !COMPRESSED.test(resource.format);

function copyOf(device: GPUDevice, source: Resource): Resource {
  const encoder = device.createCommandEncoder();
  let copy: Resource;
  if (source instanceof GPUBuffer) {
    copy = device.createBuffer({ size: source.size, usage: source.usage | GPUBufferUsage.COPY_DST });
    encoder.copyBufferToBuffer(source, 0, copy, 0, source.size);
  } else {
    const { width, height, depthOrArrayLayers, format, dimension, mipLevelCount, sampleCount } = source;
    const { textureBindingViewDimension } = source as Partial<GPUTextureDescriptor>;
    const shape = { format, dimension, mipLevelCount, sampleCount, textureBindingViewDimension };
    const size = [width, height, depthOrArrayLayers];
    copy = device.createTexture({ ...shape, size, usage: source.usage | GPUTextureUsage.COPY_DST });
    for (let mipLevel = 0; mipLevel < mipLevelCount; mipLevel++) {
      const extent = size.map((side, axis) => (axis < 2 || dimension === '3d' ? Math.max(1, side >> mipLevel) : side));
      encoder.copyTextureToTexture({ texture: source, mipLevel }, { texture: copy, mipLevel }, extent);
    }
  }
  device.queue.submit([encoder.finish()]);
  return copy;
}

/**
 * Keeps what some draws' shaders read as it is now, so that they can be run again after later frames. A resource is
 * copied only when it is about to change.
 */
export class KeptBindings {
  /** False once something has changed that could not be copied. */
  isIntact = true;
  private readonly device: GPUDevice;
  private readonly unchanged = new Set<Resource>();
  private readonly uniforms = new Map<GPUBuffer, Uint8Array>();
  private readonly copies = new Map<Resource, Resource>();
  private readonly groups = new Map<GPUBindGroup, GPUBindGroup>();
  private readonly stop: () => void;
  private bytes = 0;

  constructor(device: GPUDevice, commands: GpuCommand[]) {
    this.device = device;
    for (const group of new Set(commands.flatMap(({ bindGroups }) => bindGroups.map(([, group]) => group)))) {
      for (const { resource } of bindingsOf(group as GPUBindGroup)?.entries ?? []) {
        // A video's frame expires by itself.
        if (resource instanceof GPUExternalTexture) this.isIntact = false;
        const source = sourceOf(resource);
        const bytes = source && uniformBytesOf(source);
        if (bytes) this.uniforms.set(source as GPUBuffer, bytes);
        else if (source) this.unchanged.add(source);
      }
    }
    this.stop = aboutToWrite.listen((written) => {
      for (const resource of written ? [written] : [...this.unchanged].filter(isStorage)) this.save(resource);
    });
  }

  /** The draw as it was, but for its vertices. Call it within `probe`. */
  restored(command: GpuCommand): GpuCommand {
    const bindGroups = command.bindGroups.map(([index, group, ...offsets]) => [
      index,
      group && this.groupFor(group as GPUBindGroup),
      ...offsets,
    ]);
    return { ...command, bindGroups, vertexBuffers: [], indexBuffer: undefined };
  }

  dispose(): void {
    this.stop();
    for (const copy of this.copies.values()) copy.destroy();
    copiedBytes -= this.bytes;
  }

  private save(resource: Resource): void {
    if (!this.unchanged.delete(resource)) return;
    const bytes = bytesOf(resource);
    this.isIntact &&= isCopyable(resource) && copiedBytes + bytes <= MOST_COPIED_BYTES;
    if (!this.isIntact) return;
    this.bytes += bytes;
    copiedBytes += bytes;
    this.groups.clear();
    probe(this.device, () => this.copies.set(resource, copyOf(this.device, resource))).catch(() => {
      this.isIntact = false;
    });
  }

  private groupFor(group: GPUBindGroup): GPUBindGroup {
    const known = this.groups.get(group);
    if (known) return known;
    const { layout, entries } = bindingsOf(group) as NonNullable<ReturnType<typeof bindingsOf>>;
    const restored = entries.map(({ binding, resource }) => ({ binding, resource: this.bindingFor(resource) }));
    const made = this.device.createBindGroup({ layout, entries: restored });
    this.groups.set(group, made);
    return made;
  }

  private bindingFor(resource: GPUBindingResource): GPUBindingResource {
    const source = sourceOf(resource);
    const copy = source && (this.copies.get(source) ?? this.uploaded(source as GPUBuffer));
    if (!copy || source === resource) return copy ?? resource;
    if (resource instanceof GPUTextureView) return (copy as GPUTexture).createView(viewDescriptorOf(resource));
    return { ...resource, buffer: copy as GPUBuffer };
  }

  private uploaded(source: GPUBuffer): GPUBuffer | undefined {
    const bytes = this.uniforms.get(source);
    if (!bytes) return undefined;
    const copy = this.device.createBuffer({
      size: source.size,
      usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST,
    });
    this.device.queue.writeBuffer(copy, 0, bytes as Uint8Array<ArrayBuffer>, 0, bytes.length & ~3);
    this.copies.set(source, copy);
    return copy;
  }
}
