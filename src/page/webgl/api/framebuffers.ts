import type { Attachment } from '../../renderer/passes.ts';
import { describeTexture, textureCopied } from '../../renderer/resources.ts';
import { after, GL, type Gl } from './context.ts';
import { isCubeFace, textureInfo } from './resources.ts';

type Attached = Map<number, { texture: object; layer: number }>;

/** Where draws go. */
export class Framebuffers {
  /** Null for the canvas. */
  drawing: object | null = null;
  private reading: object | null = null;
  private readonly gl: Gl;
  private readonly canvasHasStencil: boolean;
  private readonly attached = new WeakMap<object, Attached>();

  /** `onChange` is called when draws will go elsewhere. */
  constructor(gl: Gl, onChange: () => void) {
    this.gl = gl;
    this.canvasHasStencil = gl.getContextAttributes()?.stencil === true;
    after(gl, 'bindFramebuffer', ([target, framebuffer]: [number, object | null]) => {
      if (target !== GL.DRAW_FRAMEBUFFER) this.reading = framebuffer;
      if (target === GL.READ_FRAMEBUFFER || framebuffer === this.drawing) return;
      this.drawing = framebuffer;
      onChange();
    });
    const attach = (target: number, point: number, texture: object | null, layer: number): void => {
      const framebuffer = target === GL.READ_FRAMEBUFFER ? this.reading : this.drawing;
      if (!framebuffer) return;
      const attached: Attached = this.attached.get(framebuffer) ?? new Map();
      this.attached.set(framebuffer, attached);
      const key = point === GL.DEPTH_STENCIL_ATTACHMENT ? GL.DEPTH_ATTACHMENT : point;
      if (texture) attached.set(key, { texture, layer });
      else attached.delete(key);
      if (framebuffer === this.drawing) onChange();
    };
    after(gl, 'framebufferTexture2D', ([target, point, face, texture]: [number, number, number, object | null]) =>
      attach(target, point, texture, isCubeFace(face) ? face - GL.TEXTURE_CUBE_MAP_POSITIVE_X : 0),
    );
    after(
      gl,
      'framebufferTextureLayer',
      ([target, point, texture, , layer]: [number, number, object | null, number, number]) =>
        attach(target, point, texture, layer),
    );
    after(gl, 'framebufferRenderbuffer', ([target, point, , buffer]: [number, number, number, object | null]) =>
      attach(target, point, buffer, 0),
    );
    after(gl, 'blitFramebuffer', (args: number[]) => {
      const [source, destination] = [this.reading, this.drawing].map((framebuffer) => {
        const view = framebuffer && this.attached.get(framebuffer)?.get(GL.DEPTH_ATTACHMENT);
        const info = textureInfo(view?.texture);
        return view && info && { ...view, info };
      });
      if (args[8] & GL.DEPTH_BUFFER_BIT && source && destination) textureCopied.send(source, destination);
    });
  }

  /** What stands for the stencil buffer that draws go to. With none, every stencil test passes. */
  stencilBuffer(): object | undefined {
    if (!this.drawing) return this.canvasHasStencil ? this.gl.canvas : undefined;
    const texture = this.attached.get(this.drawing)?.get(GL.DEPTH_ATTACHMENT)?.texture;
    return textureInfo(texture)?.format.includes('stencil') ? texture : undefined;
  }

  /** The canvas is described but never counted. */
  attachments(): Attachment[] {
    const { canvas, drawingBufferWidth: width, drawingBufferHeight: height } = this.gl;
    if (!this.drawing) {
      const info = describeTexture(
        { label: '', format: 'rgba8unorm', width, height, layers: 1, samples: 1, dimension: '2d' },
        1,
      );
      return [{ texture: canvas, info, layer: 0, isDepth: false, cleared: false }];
    }
    // The colour points have lower numbers than that of depth.
    const attached = [...(this.attached.get(this.drawing) ?? [])].sort(([a], [b]) => a - b);
    return attached.flatMap(([point, view]) => {
      const info = textureInfo(view.texture);
      return info ? { ...view, info, isDepth: point === GL.DEPTH_ATTACHMENT, cleared: false } : [];
    });
  }
}
