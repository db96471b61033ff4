import type { Matrix4 } from 'three/webgpu';
import type { Triple } from '../../../model/config/plan.ts';
import type { Preparation } from '../../../model/evidence/presentation-records.ts';
import { namesLight } from '../../../model/geometry/affected-region.ts';
import type { HeldFrame } from '../../../model/geometry/held-frame.ts';
import type { LightFacts } from '../../../model/geometry/light-facts.ts';
import { Surface } from '../../../model/geometry/surface.ts';
import { type Matrix, minus, rowAt } from '../../../model/geometry/vector.ts';
import { describeLight } from '../../renderer/describe-light.ts';
import { readSurface, type SurfaceReading } from '../../renderer/read-surface.ts';
import type { RenderCall } from '../../renderer/render-calls.ts';
import { renderHeld } from '../../stage/observe.ts';
import type { ShadowLight } from '../../three/internals.ts';
import { logNameOf, shadowLightsOf } from '../../three/scene-graph.ts';

/** One render of a view: where its camera was, and the shadows of the lights that its preparation names. */
export interface Reading {
  viewToWorld: Matrix4;
  projection: Matrix4;
  originShift: Triple;
  shadowLights: ShadowLight[];
  lights: LightFacts[];
  pixels: Promise<SurfaceReading>;
}

/** The same receivers under the maps of two frames, in the later one's coordinates. */
export interface HeldPair {
  before: HeldFrame;
  after: HeldFrame;
  draws: SurfaceReading['draws'];
  /** Carries a point from where the held camera saw it to the same place before the frame's own camera. */
  heldToOwn: Matrix;
}

const shiftOf = ({ originShift: { x, y, z } }: Preparation): Triple => [x, y, z];

export function read(call: RenderCall, preparation: Preparation): Reading {
  const { scene, camera, renderer } = call;
  const shadowLights = shadowLightsOf(scene).filter((light) =>
    preparation.shadowViewPublicationRefs.some(({ shadowOwner }) => namesLight(shadowOwner, logNameOf(light))),
  );
  return {
    viewToWorld: camera.matrixWorld.clone(),
    projection: camera.projectionMatrix.clone(),
    originShift: shiftOf(preparation),
    shadowLights,
    lights: shadowLights.map((light) => describeLight(light, renderer, camera)),
    pixels: readSurface(call, shadowLights),
  };
}

/** The light as it was, for coordinates that have since had `shift` subtracted. */
const rebased = (light: LightFacts, shift: Triple): LightFacts => ({
  ...light,
  maps: light.maps.map((map) => ({
    ...map,
    worldToClip: map.worldToClip.map((value, at) => (at < 12 ? value : rowAt(map.worldToClip, at - 12, shift))),
  })),
});

function renderFrom(call: RenderCall, viewToWorld: Matrix4, projection: Matrix4, lights: ShadowLight[]) {
  const { camera } = call;
  const place = (world: Matrix4, lens: Matrix4, matrixWorldAutoUpdate: boolean): void => {
    camera.matrixWorld.copy(world);
    camera.matrixWorldInverse.copy(world).invert();
    camera.projectionMatrix.copy(lens);
    camera.matrixWorldAutoUpdate = matrixWorldAutoUpdate;
  };
  const own = [camera.matrixWorld.clone(), camera.projectionMatrix.clone(), camera.matrixWorldAutoUpdate] as const;
  place(viewToWorld, projection, false);
  try {
    return readSurface(renderHeld(call), lights);
  } finally {
    place(...own);
  }
}

/** Renders a call that has just ended from the earlier reading's camera, so that each pixel shows the same point. */
export async function readAgain(earlier: Reading, call: RenderCall, preparation: Preparation): Promise<HeldPair> {
  const shift = minus(shiftOf(preparation), earlier.originShift);
  const viewToWorld = earlier.viewToWorld.clone();
  viewToWorld.setPosition(...minus(viewToWorld.elements.slice(12) as Triple, shift));
  const lights = earlier.shadowLights.map((light) => describeLight(light, call.renderer, call.camera));
  const heldToOwn = viewToWorld.clone().invert().premultiply(call.camera.matrixWorld).elements;
  const later = renderFrom(call, viewToWorld, earlier.projection, earlier.shadowLights);
  const [was, { data, draws }] = await Promise.all([earlier.pixels, later]);
  return {
    before: { surface: new Surface(was.data), lights: earlier.lights.map((light) => rebased(light, shift)) },
    after: { surface: new Surface(data), lights },
    draws,
    heldToOwn,
  };
}
