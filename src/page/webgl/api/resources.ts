import {
  describeBuffer,
  describeTexture,
  liveResources,
  noteCreated,
  type ResourceInfo,
  resourceCreated,
  type TextureInfo,
} from '../../renderer/resources.ts';
import { after, GL, type Gl } from './context.ts';
import { formatName } from './formats.ts';

type Shape = Parameters<typeof describeTexture>[0];

const infos = new WeakMap<object, ResourceInfo>();
const storages = new WeakMap<object, { target: number; format: number }>();
/** By the array that it was filled from. */
const unclaimed = new WeakMap<object, ResourceInfo>();

/** A renderbuffer counts as a texture. */
export const textureInfo = (texture: object | null | undefined): TextureInfo | undefined =>
  (texture && (infos.get(texture) as TextureInfo)) ?? undefined;

/** As WebGL names them. The target of a cube may be one of its faces. */
export const storageOf = (texture: object) => storages.get(texture) ?? { target: 0, format: 0 };

/** `WebGLRenderer` uploads a geometry before it draws any object. This reports the array's buffer again, as made now. */
export function claimBuffer(array: object): void {
  const info = unclaimed.get(array);
  if (info && unclaimed.delete(array)) resourceCreated.send(info);
}

export const isCubeFace = (target: number): boolean =>
  target >= GL.TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL.TEXTURE_CUBE_MAP_NEGATIVE_Z;

/** The browser answers for what is bound without asking the GPU. */
function boundTo(gl: Gl, target: number): object | null {
  const bindings: Record<number, number> = {
    [GL.TEXTURE_2D]: GL.TEXTURE_BINDING_2D,
    [GL.TEXTURE_3D]: GL.TEXTURE_BINDING_3D,
    [GL.TEXTURE_2D_ARRAY]: GL.TEXTURE_BINDING_2D_ARRAY,
    [GL.TEXTURE_CUBE_MAP]: GL.TEXTURE_BINDING_CUBE_MAP,
    [GL.RENDERBUFFER]: GL.RENDERBUFFER_BINDING,
    [GL.ARRAY_BUFFER]: GL.ARRAY_BUFFER_BINDING,
    [GL.ELEMENT_ARRAY_BUFFER]: GL.ELEMENT_ARRAY_BUFFER_BINDING,
    [GL.UNIFORM_BUFFER]: GL.UNIFORM_BUFFER_BINDING,
    [GL.PIXEL_PACK_BUFFER]: GL.PIXEL_PACK_BUFFER_BINDING,
    [GL.PIXEL_UNPACK_BUFFER]: GL.PIXEL_UNPACK_BUFFER_BINDING,
    [GL.TRANSFORM_FEEDBACK_BUFFER]: GL.TRANSFORM_FEEDBACK_BUFFER_BINDING,
  };
  return gl.getParameter(bindings[isCubeFace(target) ? GL.TEXTURE_CUBE_MAP : target] ?? target);
}

type Picture = Partial<Record<'width' | 'height' | 'videoWidth' | 'videoHeight', number>>;

export function watchResources(gl: Gl, withStacks: boolean): void {
  const release = (resource: object | null): void =>
    void liveResources.delete(infos.get(resource ?? gl) as ResourceInfo);
  // Giving a resource the size that it has allocates nothing.
  const track = (resource: object | null, info: ResourceInfo): void => {
    if (!resource || infos.get(resource)?.bytes === info.bytes) return;
    release(resource);
    infos.set(resource, info);
    noteCreated(info, withStacks);
  };
  const allocate = (
    target: number,
    format: number,
    [width, height, depth = 1]: number[],
    levels = 1,
    samples = 1,
  ): void => {
    const resource = boundTo(gl, target);
    const layers = isCubeFace(target) || target === GL.TEXTURE_CUBE_MAP ? 6 : depth;
    const dimension = target === GL.TEXTURE_3D ? '3d' : '2d';
    const shape: Shape = { label: '', format: formatName(format), width, height, layers, samples, dimension };
    const old = textureInfo(resource);
    if (old && (old.width !== width || old.height !== height)) {
      release(resource);
      infos.delete(resource as object);
    }
    if (resource) storages.set(resource, { target, format });
    track(resource, describeTexture(shape, levels));
  };
  const addMipmaps = (target: number): void => {
    const info = textureInfo(boundTo(gl, target));
    if (info) info.bytes = describeTexture(info, Math.floor(Math.log2(Math.max(info.width, info.height))) + 1).bytes;
  };

  for (const method of ['texStorage2D', 'texStorage3D'] as const)
    after(gl, method, ([target, levels, format, ...size]: number[]) => allocate(target, format, size, levels));
  for (const method of ['texImage2D', 'texImage3D', 'compressedTexImage2D', 'compressedTexImage3D'] as const) {
    after(gl, method, (args: number[]) => {
      const [target, level, format] = args;
      if (level > 0) return addMipmaps(target);
      // The short form takes its size from an image, a canvas or a video.
      const picture = method === 'texImage2D' && args.length === 6 ? (args[5] as Picture) : undefined;
      const size = picture
        ? [picture.videoWidth ?? picture.width ?? 0, picture.videoHeight ?? picture.height ?? 0]
        : args.slice(3, method.endsWith('3D') ? 6 : 5);
      allocate(target, format, size);
    });
  }
  after(gl, 'generateMipmap', ([target]: number[]) => addMipmaps(target));
  after(gl, 'renderbufferStorage', ([target, format, ...size]: number[]) => allocate(target, format, size));
  after(gl, 'renderbufferStorageMultisample', ([target, samples, format, ...size]: number[]) =>
    allocate(target, format, size, 1, Math.max(1, samples)),
  );
  after(gl, 'bufferData', ([target, data]: [number, number | ArrayBufferView]) => {
    const bytes = typeof data === 'number' ? data : data.byteLength;
    const info = describeBuffer('', bytes, target === GL.UNIFORM_BUFFER);
    track(boundTo(gl, target), info);
    if (withStacks && typeof data !== 'number') unclaimed.set(data, info);
  });
  for (const method of ['deleteTexture', 'deleteRenderbuffer', 'deleteBuffer'] as const)
    after(gl, method, ([resource]: [object | null]) => release(resource));
}
