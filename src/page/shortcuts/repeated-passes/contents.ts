import { intercept } from '../../runtime/intercept.ts';
import { isProbing } from '../../webgpu/api/device.ts';

export type Resource = GPUBuffer | GPUTexture;

/** A resource's bytes, or a number that changes whenever they may have. */
type Content = Uint8Array | number;

/** GPU calls, with all that they would read. Work with equal inputs has equal results. */
export interface Inputs {
  calls: unknown[];
  contents: Content[];
}

const contents = new WeakMap<Resource, Content>();
const viewed = new WeakMap<GPUTextureView, { texture: GPUTexture; part: string }>();
const bound = new WeakMap<GPUBindGroup, Resource[]>();
const readOnlyLayouts = new WeakSet<GPUBindGroupLayout>();
let lastStamp = 0;
/** Changes with any write whose target is not known, such as a compute shader's. */
let epoch = 0;

export function noteWrite(resource: Resource): void {
  contents.set(resource, ++lastStamp);
}

/** A probe writes only to storage of its own. */
export function noteUnknownWrites(): void {
  if (!isProbing()) epoch++;
}

/** What a uniform buffer holds now, if that is known. The array never changes. */
function uniformBytesOf(resource: Resource): Uint8Array | undefined {
  const content = contents.get(resource);
  return typeof content === 'object' ? content : undefined;
}

export const partViewed = (view: GPUTextureView | GPUTexture): { texture: GPUTexture; part: string } =>
  view instanceof GPUTexture ? { texture: view, part: '0 0' } : (viewed.get(view) as ReturnType<typeof partViewed>);

/** Null if the calls may write to more than their attachments, or read what is not followed. */
export function inputsOf(calls: unknown[]): Inputs | null {
  const read: Content[] = [epoch];
  for (const item of new Set(calls)) {
    if (typeof item !== 'object') continue;
    if (item instanceof GPURenderBundle || item instanceof GPUQuerySet) return null;
    const resources = item instanceof GPUBindGroup ? bound.get(item) : item instanceof GPUBuffer ? [item] : [];
    if (!resources) return null;
    for (const resource of resources) read.push(contents.get(resource) ?? 0);
  }
  return { calls, contents: read };
}

const areEqual = (a: Content, b: Content): boolean =>
  a === b || (typeof a === 'object' && typeof b === 'object' && a.every((byte, at) => byte === b[at]));

export const areSame = (a: Inputs, b: Inputs): boolean =>
  a.calls.length === b.calls.length &&
  a.calls.every((item, at) => Object.is(item, b.calls[at])) &&
  a.contents.every((content, at) => areEqual(content, b.contents[at]));

/** Copies a call's arguments, since their arrays and colours may be used again. */
export function logCall(calls: unknown[], args: unknown[]): void {
  for (const arg of args) {
    if (Array.isArray(arg)) logCall(calls, arg);
    else if (ArrayBuffer.isView(arg) || Object.hasOwn(Object(arg), 'r')) calls.push(JSON.stringify(arg));
    else calls.push(arg);
  }
}

/** A uniform that returns to a value, as a camera does, is the same input again. Other buffers are too large to keep. */
function watchUniforms(): void {
  intercept(GPUDevice.prototype, 'createBuffer', (original, [descriptor]) => {
    const buffer = original(descriptor);
    const isKept = (buffer.usage & (GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE)) === GPUBufferUsage.UNIFORM;
    if (isKept && !descriptor.mappedAtCreation) contents.set(buffer, new Uint8Array(buffer.size));
    return buffer;
  });
  intercept(GPUQueue.prototype, 'writeBuffer', (original, args) => {
    const [buffer, offset, data, from = 0, size] = args;
    const before = uniformBytesOf(buffer);
    if (!before) noteWrite(buffer);
    original(...args);
    if (!before) return undefined;
    const unit = (data as Uint8Array).BYTES_PER_ELEMENT ?? 1;
    const [whole, start] = ArrayBuffer.isView(data) ? [data.buffer, data.byteOffset] : [data, 0];
    const bytes = new Uint8Array(
      whole,
      start + from * unit,
      size === undefined ? data.byteLength - from * unit : size * unit,
    );
    if (offset + bytes.length > before.length) return void noteWrite(buffer);
    const after = before.slice();
    after.set(bytes, offset);
    return void contents.set(buffer, after);
  });
}

function watchBindings(): void {
  intercept(GPUTexture.prototype, 'createView', (original, [descriptor], texture) => {
    const view = original(descriptor);
    viewed.set(view, { texture, part: `${descriptor?.baseArrayLayer ?? 0} ${descriptor?.baseMipLevel ?? 0}` });
    return view;
  });
  intercept(GPUDevice.prototype, 'createBindGroupLayout', (original, [descriptor]) => {
    const layout = original(descriptor);
    const isOpen = (entry: GPUBindGroupLayoutEntry): boolean =>
      entry.buffer?.type === 'storage' || Boolean(entry.storageTexture ?? entry.externalTexture);
    if (![...descriptor.entries].some(isOpen)) readOnlyLayouts.add(layout);
    return layout;
  });
  intercept(GPUDevice.prototype, 'createBindGroup', (original, [descriptor]) => {
    const group = original(descriptor);
    const resourcesOf = ({ resource }: GPUBindGroupEntry): Resource | [] => {
      if (resource instanceof GPUTextureView || resource instanceof GPUTexture) return partViewed(resource).texture;
      return resource instanceof GPUBuffer ? resource : ((resource as GPUBufferBinding).buffer ?? []);
    };
    if (readOnlyLayouts.has(descriptor.layout)) bound.set(group, [...descriptor.entries].flatMap(resourcesOf));
    return group;
  });
}

/** Follows what is written outside command buffers. `onWrite` must note each such write. */
export function watchContents(onWrite: (resource: Resource) => void): void {
  watchUniforms();
  watchBindings();
  const written = (original: () => undefined, _: [], resource: Resource): undefined => {
    onWrite(resource);
    return original();
  };
  intercept(GPUBuffer.prototype, 'unmap', written);
  // Work that uses what has been destroyed must reach the GPU, to be refused there.
  intercept(GPUBuffer.prototype, 'destroy', written);
  intercept(GPUTexture.prototype, 'destroy', written);
  intercept(GPUQueue.prototype, 'writeTexture', (original, args) => {
    onWrite(args[0].texture);
    return original(...args);
  });
  intercept(GPUQueue.prototype, 'copyExternalImageToTexture', (original, args) => {
    onWrite(args[1].texture);
    return original(...args);
  });
}
