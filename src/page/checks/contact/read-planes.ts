import { Surface } from '../../../model/geometry/surface.ts';
import { boxesFor, type ContactShadow, contactShadowsOf } from '../../renderer/contact-shadows.ts';
import { codeOf, linearOf } from '../../renderer/packed-colour.ts';
import { readShadedSurface, readSurface, surfaceDrawsOf, unveiledDrawsOf } from '../../renderer/read-surface.ts';
import type { RenderCall } from '../../renderer/render-calls.ts';
import type { CasterBox } from '../../three/caster-boxes.ts';

export interface PlaneReading extends ContactShadow {
  /** What the bake would be drawn from in this frame. */
  boxes: CasterBox[];
  /** Absent where the camera does not see it. */
  seen?: {
    /** The plane alone, with nothing in front of it. */
    sheet: Surface;
    /** By pixel: how much it changes mid grey, from 0 to 1. */
    strengths: Float32Array;
    /** The scene without its contact shadows. */
    rest?: Surface;
  };
}

const encoded = (linear: number): number => linear ** (1 / 2.2);
const MID_GREY = encoded(0.5);

const strengthOf = (colour: number): number =>
  Math.min(
    1,
    Math.max(...[0, 1, 2].map((channel) => Math.abs(encoded(linearOf(codeOf(colour, channel))) / MID_GREY - 1))),
  );

/** Draws each contact shadow's plane again by itself. Call it as the picture's call ends. */
export async function readPlanes(call: RenderCall): Promise<PlaneReading[]> {
  const shadows = contactShadowsOf(call.scene);
  const all = surfaceDrawsOf(call);
  const others = unveiledDrawsOf(call).draws.filter(({ owner }) =>
    shadows.every(({ plane }) => plane !== owner.object),
  );
  const rest = others.length > 0 ? readSurface(call, [], () => ({ ...all, draws: others })) : undefined;
  const readings = shadows.map(async (shadow): Promise<PlaneReading> => {
    const own = all.draws.filter(({ owner }) => owner.object === shadow.plane);
    const boxes = boxesFor(shadow.bake);
    if (own.length === 0) return { ...shadow, boxes };
    const [{ data, shading }, others] = await Promise.all([
      readShadedSurface(call, [], () => ({ ...all, draws: own, leastAlphaOf: () => 0 })),
      rest,
    ]);
    const strengths = Float32Array.from(shading.colours[0], strengthOf);
    return {
      ...shadow,
      boxes,
      seen: { sheet: new Surface(data), strengths, rest: others && new Surface(others.data) },
    };
  });
  await rest;
  return Promise.all(readings);
}
