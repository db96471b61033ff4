import { LIGHTS_PER_LAYER } from '../../../model/geometry/surface.ts';
import type { DrawOwner } from '../../renderer/passes.ts';
import { probeOf, type Shading, type ShadingRequest, type SurfaceRequest } from '../../renderer/probe.ts';
import { withStencilMasks } from '../../renderer/stencil.ts';
import type { ShadowLight } from '../../three/internals.ts';
import { GL } from '../api/context.ts';
import type { GlCommand, GlPass } from '../api/passes.ts';
import type { Replayer } from './replayer.ts';
import { surfaceVariant } from './surface-shader.ts';

/** The marks of a light's terms in an object's shader: from `first` up to `end`. */
export type MarksOf = (owner: DrawOwner, light: ShadowLight) => [first: number, end: number];

type Draws = Omit<SurfaceRequest<GlCommand>, 'layers'>;

/** The shader's first so many `outputs`. With a `darkest`, the first of `lights` is flipped. */
function redraw(
  replayer: Replayer,
  marksOf: MarksOf,
  { call, pass, draws, leastAlphaOf }: Draws,
  lights: ShadowLight[],
  { darkest = -1, outputs = 1 } = {},
): Uint32Array[] {
  const { gl } = replayer;
  const { width, height } = pass.attachments[0].info;
  const probe = probeOf(call.renderer);
  const p = call.camera.projectionMatrix.elements;
  const isPerspective = p[15] === 0;
  // From view space to the depth that a fragment sees, which runs from 0 to 1.
  const [depthScale, depthShift] = probe.isDepthReversed ? [p[10], p[14]] : [p[10] / 2, p[14] / 2 + 0.5];
  replayer.linkAll(draws, surfaceVariant);
  const formats = Array.from({ length: outputs }, () => GL.RGBA32UI);
  replayer.target(
    width,
    height,
    ...formats,
    draws.some(({ stencil }) => stencil) ? GL.DEPTH32F_STENCIL8 : GL.DEPTH_COMPONENT32F,
  );
  for (const output of formats.keys()) gl.clearBufferuiv(GL.COLOR, output, [0, 0, 0, 0]);
  gl.clearBufferfv(GL.DEPTH, 0, [probe.isDepthReversed ? 0 : 1]);
  for (const step of withStencilMasks(draws)) {
    if ('clearedTo' in step) {
      gl.stencilMask(0xff);
      gl.clearBufferiv(GL.STENCIL, 0, [step.clearedTo]);
      continue;
    }
    const { command, index } = step;
    const isMask = index < 0;
    const { locate } = replayer.prepare(command, surfaceVariant);
    if (command.stencil) gl.enable(GL.STENCIL_TEST);
    if (isMask || !command.pipeline.writesColour) gl.colorMask(false, false, false, false);
    gl.depthMask(!isMask && command.pipeline.writesDepth);
    const marks = Array.from({ length: LIGHTS_PER_LAYER }, (_, slot) =>
      lights[slot] && !isMask ? marksOf(command.owner, lights[slot]) : [0, 0],
    );
    gl.uniform4iv(
      locate('sc_firstMarks'),
      marks.map(([first]) => first),
    );
    gl.uniform4iv(
      locate('sc_endMarks'),
      marks.map(([, end]) => end),
    );
    gl.uniform1f(locate('sc_darkest'), darkest);
    gl.uniform1ui(locate('sc_draw'), index + 1);
    gl.uniform1f(locate('sc_leastAlpha'), isMask ? 0 : leastAlphaOf(command));
    gl.uniform1i(locate('sc_blends'), Number(command.pipeline.blends));
    gl.uniform1i(locate('sc_isEncoded'), Number(probe.isOnScreen(pass)));
    gl.uniform1i(locate('sc_isPerspective'), Number(isPerspective));
    gl.uniform4fv(locate('sc_viewport'), (pass as GlPass).glViewport);
    gl.uniform3f(locate('sc_scale'), p[0], p[5], depthScale);
    gl.uniform3fv(locate('sc_shift'), isPerspective ? [p[8], p[9], 0] : [p[12], p[13], depthShift]);
    replayer.issue(command);
  }
  return formats.map((_, output) => {
    gl.readBuffer(GL.COLOR_ATTACHMENT0 + output);
    return replayer.read(new Uint32Array(width * height * 4), width, height);
  });
}

export const readSurfaceLayers = (
  replayer: Replayer,
  marksOf: MarksOf,
  request: SurfaceRequest<GlCommand>,
): Uint32Array[] =>
  request.layers.flatMap((lights) => replayer.probe(() => redraw(replayer, marksOf, request, lights)));

function firstWordsOf(texels: Uint32Array): Uint32Array {
  const words = new Uint32Array(texels.length / 4);
  for (let pixel = 0; pixel < words.length; pixel++) words[pixel] = texels[pixel * 4];
  return words;
}

/** What goes straight to the canvas has been through tone mapping in its own shader. On old revisions, all has. */
export function readShading(replayer: Replayer, marksOf: MarksOf, request: ShadingRequest<GlCommand>): Shading {
  const { call, pass, draws, flips, layers } = request;
  const [first, shading] = replayer.probe(() => redraw(replayer, marksOf, request, layers[0], { outputs: 2 }));
  const flipped = flips.flatMap(({ light, darkest }) =>
    replayer.probe(() => redraw(replayer, marksOf, request, [light], { darkest })),
  );
  const mapsTones = draws.some(({ pipeline }) => pipeline.program.fragmentCode.includes('#define TONE_MAPPING'));
  return {
    layers: [first, ...readSurfaceLayers(replayer, marksOf, { ...request, layers: layers.slice(1) })],
    colours: [shading, ...flipped].map(firstWordsOf),
    lookups: new Float32Array(shading.buffer),
    isToneMapped: mapsTones || probeOf(call.renderer).isOnScreen(pass),
  };
}
