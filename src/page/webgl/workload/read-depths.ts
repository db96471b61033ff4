import type { ViewInfo } from '../../renderer/resources.ts';
import { GL, type Gl } from '../api/context.ts';
import { storageOf } from '../api/resources.ts';
import type { Replayer } from '../replay/replayer.ts';

const SHADERS = {
  vertexCode: `#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0); }`,
  fragmentCode: `#version 300 es
uniform highp sampler2D map;
out highp uvec4 depth;
void main() { depth = uvec4(floatBitsToUint(texelFetch(map, ivec2(gl_FragCoord.xy), 0).r)); }`,
};

function attachForReading(gl: Gl, { texture, layer }: ViewInfo): void {
  const { target } = storageOf(texture);
  const point = [GL.READ_FRAMEBUFFER, GL.DEPTH_ATTACHMENT] as const;
  if (target === GL.RENDERBUFFER) gl.framebufferRenderbuffer(...point, target, texture);
  else if (target === GL.TEXTURE_2D_ARRAY) gl.framebufferTextureLayer(...point, texture, 0, layer);
  else
    gl.framebufferTexture2D(
      ...point,
      target === GL.TEXTURE_2D ? target : GL.TEXTURE_CUBE_MAP_POSITIVE_X + layer,
      texture,
      0,
    );
}

/** Old revisions keep depth in a renderbuffer, which no shader can read, so every map is first copied to a small texture. */
export function readDepths(replayer: Replayer, view: ViewInfo, width: number, height: number): Float32Array {
  const { gl } = replayer;
  const words = replayer.probe(() => {
    gl.activeTexture(GL.TEXTURE0);
    const displaced = gl.getParameter(GL.TEXTURE_BINDING_2D);
    const copy = replayer.scratch(gl.createTexture(), 'deleteTexture');
    gl.bindTexture(GL.TEXTURE_2D, copy);
    const { format } = storageOf(view.texture);
    gl.texStorage2D(GL.TEXTURE_2D, 1, format === GL.DEPTH_STENCIL ? GL.DEPTH24_STENCIL8 : format, width, height);
    for (const filter of [GL.TEXTURE_MIN_FILTER, GL.TEXTURE_MAG_FILTER])
      gl.texParameteri(GL.TEXTURE_2D, filter, GL.NEAREST);
    replayer.target(width, height);
    gl.framebufferTexture2D(GL.DRAW_FRAMEBUFFER, GL.DEPTH_ATTACHMENT, GL.TEXTURE_2D, copy, 0);
    gl.bindFramebuffer(GL.READ_FRAMEBUFFER, replayer.scratch(gl.createFramebuffer(), 'deleteFramebuffer'));
    attachForReading(gl, view);
    gl.blitFramebuffer(0, 0, view.info.width, view.info.height, 0, 0, width, height, GL.DEPTH_BUFFER_BIT, GL.NEAREST);

    replayer.target(width, height, GL.RGBA32UI);
    const variant = replayer.link(SHADERS)();
    replayer.scratch(variant.program, 'deleteProgram');
    replayer.activate(variant);
    gl.disable(GL.CULL_FACE);
    gl.viewport(0, 0, width, height);
    gl.drawArrays(GL.TRIANGLES, 0, 3);
    gl.bindTexture(GL.TEXTURE_2D, displaced);
    return replayer.read(new Uint32Array(width * height * 4), width, height);
  });
  return new Float32Array(words.buffer).filter((_, at) => at % 4 === 0);
}
