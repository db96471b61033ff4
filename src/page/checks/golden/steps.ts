import type { GoldenPictures } from '../../../model/evidence/golden.ts';
import type { Image } from '../../../model/evidence/image.ts';
import { Surface } from '../../../model/geometry/surface.ts';
import { readSurface } from '../../renderer/read-surface.ts';
import { builtShadowNode } from '../../renderer/shadow-terms.ts';
import { PageProblem } from '../../runtime/page-problem.ts';
import type { Director } from '../../stage/director.ts';
import { observeFrame, readPicture } from '../../stage/observe.ts';
import { shadowLightsOf } from '../../three/scene-graph.ts';

const LIGHTS_PER_PICTURE = 3;

/** Grey for one light; else a colour channel for each. What reads no shadow is white, as it is never darkened. */
function visibilityPicture(surface: Surface, firstLight: number, lightCount: number): Image {
  const { width, height } = surface;
  const data = new Uint8Array(width * height * 4).fill(255);
  for (let channel = 0; channel < LIGHTS_PER_PICTURE; channel++) {
    const light = lightCount === 1 ? 0 : firstLight + channel;
    for (let pixel = 0; light < lightCount && pixel < surface.pixels; pixel++) {
      const visibility = surface.visibilityAt(pixel, light);
      if (visibility < 1) data[pixel * 4 + channel] = Math.round(visibility * 255);
    }
  }
  return { width, height, data };
}

function isUniform({ data }: Image): boolean {
  const pixels = new Uint32Array(data.buffer);
  return pixels.every((pixel) => pixel === pixels[0]);
}

/** The view again with each cascade in its own colour, if a light's node can show that. */
async function cascadeTint(director: Director, view: string): Promise<Image | undefined> {
  const nodes = shadowLightsOf(director.stage.scene).map(
    (light) => builtShadowNode(light) as { isCascadeAtlasShadowNode?: true; view: { tint: boolean } } | undefined,
  );
  const states = nodes.flatMap((node) => (node?.isCascadeAtlasShadowNode ? node.view : []));
  if (states.length === 0) return undefined;
  for (const state of states) state.tint = true;
  await director.frame(0, { view });
  for (const state of states) state.tint = false;
  return readPicture(director);
}

export async function captureView(director: Director, view: string): Promise<GoldenPictures> {
  const { stage } = director;
  director.rasterise = stage.keepsHistory ? 'all' : 'shadows';
  await director.warmUp({ view });
  director.rasterise = 'all';
  const { surface, lightCount } = await observeFrame(director, 0, { view }, async (call) => {
    const lights = shadowLightsOf(stage.scene);
    return { surface: new Surface((await readSurface(call, lights)).data), lightCount: lights.length };
  });
  const shaded = await readPicture(director);
  if (surface.isEmpty || isUniform(shaded)) {
    throw new PageProblem(
      'blank',
      `View "${view}" is blank.`,
      'Check that the camera faces the scene and that it is lit.',
    );
  }
  const pictureCount = Math.max(1, Math.ceil(lightCount / LIGHTS_PER_PICTURE));
  const visibility = Array.from({ length: pictureCount }, (_, index) =>
    visibilityPicture(surface, index * LIGHTS_PER_PICTURE, lightCount),
  );
  return { shaded, visibility, tint: await cascadeTint(director, view) };
}
