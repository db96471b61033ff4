import type { ContactLook } from '../../../model/evidence/contact.ts';
import { contactShadowsOf } from '../../renderer/contact-shadows.ts';
import { takes } from '../../shortcuts/switch.ts';
import type { Director } from '../../stage/director.ts';
import { backdropOf, observeFrame, readPicture } from '../../stage/observe.ts';
import { measurePlane } from './measure-plane.ts';
import { readPlanes } from './read-planes.ts';

const LOOK_AT_SECONDS = [0, 1, 2.5, 5];
const FRAME_SECONDS = 0.1;
/** A light map gathers for this many further frames at most, which is more than drei's examples take. */
const GATHERING_FRAMES = 150;

let view: string;
let frame: number;
let due: number[];
let maySkip: boolean;

export async function begin(director: Director, name: string, skips: boolean): Promise<void> {
  maySkip = skips && takes('unread-passes') && !director.stage.outlivesCheck;
  const { frames, target } = director.plan;
  [view, frame] = [name, 0];
  due = LOOK_AT_SECONDS.slice(0, frames === 1 ? 1 : undefined).map((seconds) => seconds * target.refreshHz);
  director.rasterise = 'shadows';
  await director.warmUp({ view });
  if (contactShadowsOf(director.stage.scene).length === 0) due = [];
}

/** Runs a frame. Says whether a light map went on gathering in it, and whether every shadow was drawn from nothing. */
async function run(director: Director): Promise<{ isGathering: boolean; isAllRedrawn: boolean }> {
  const bakes = contactShadowsOf(director.stage.scene).map(({ bake }) => ({ bake, before: bake.count }));
  await director.frame(frame, { view });
  const drawn = bakes.filter(({ bake, before }) => bake.count > before).map(({ bake }) => bake.kind);
  const isGathering = drawn.includes('light-map');
  return { isGathering, isAllRedrawn: !isGathering && drawn.length === bakes.length };
}

export async function look(director: Director): Promise<ContactLook | null> {
  const next = due.shift();
  if (next === undefined) return null;
  const stride = Math.ceil(FRAME_SECONDS * director.plan.target.refreshHz);
  director.rasterise = 'shadows';
  while (frame < next) {
    frame += stride;
    // Any other shadow must really be drawn when the app asks for it.
    if ((await run(director)).isAllRedrawn && maySkip) director.rasterise = 'nothing';
  }
  director.rasterise = 'shadows';
  let { isGathering } = await run(director);
  for (let left = due.length > 0 ? 0 : GATHERING_FRAMES; isGathering && left > 0; left--)
    ({ isGathering } = await run(director));

  director.rasterise = 'all';
  const readings = await observeFrame(director, frame, { view }, readPlanes);
  const picture = await readPicture(director, backdropOf(director.stage.renderer.domElement));
  const marked = { ...picture, data: picture.data.slice() };
  return {
    frame,
    planes: readings.map((reading) => measurePlane(reading, isGathering, picture, marked)),
    picture: marked,
  };
}
