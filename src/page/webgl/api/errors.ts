import { type DrawOwner, drawing } from '../../renderer/passes.ts';
import { validationErrors } from '../../renderer/probe.ts';
import { timeline } from '../../runtime/records.ts';
import { nameOf } from '../../three/scene-graph.ts';
import { GL, type Gl } from './context.ts';
import type { ProgramInfo } from './programs.ts';

const NAMES = ['INVALID_ENUM', 'INVALID_VALUE', 'INVALID_OPERATION', 'INVALID_FRAMEBUFFER_OPERATION'] as const;

/** Of a context that has had an error: the frame in which each program has been tested since. */
const suspects = new WeakMap<Gl, WeakMap<ProgramInfo, number>>();

function takeErrors(gl: Gl): number[] {
  const errors: number[] = [];
  for (let error = gl.getError(); error !== GL.NO_ERROR; error = gl.getError()) errors.push(error);
  return errors;
}

/** Takes the errors that the page has left. Asking waits for the GPU, so call it where that is done anyway. */
export function collectErrors(gl: Gl): void {
  if (takeErrors(gl).length > 0) suspects.set(gl, new WeakMap());
}

export const isSuspect = (gl: Gl): boolean => drawing.keepsCommands && suspects.has(gl);

/**
 * Most errors change no pixel. One from a draw does, as WebGL then leaves it out. So after any error, each program's
 * draws are tested for one frame that is not timed.
 */
export function testDraw(gl: Gl, program: ProgramInfo, draw: () => void): void {
  const tested = suspects.get(gl);
  const isDue = tested && (tested.get(program) ?? timeline.serial) === timeline.serial;
  if (!isDue) return void draw();
  tested.set(program, timeline.serial);
  takeErrors(gl);
  draw();
  const refusal = refusalOf(gl, program, drawing.owner);
  if (refusal) validationErrors.add(refusal);
}

/** Call it straight after a draw. */
export function refusalOf(gl: Gl, { label }: ProgramInfo, owner: DrawOwner | null): string | undefined {
  const errors = takeErrors(gl);
  const name = NAMES.find((each) => errors.includes(GL[each]));
  return name && `WebGL refuses to draw ${owner ? `${nameOf(owner.object)} (${label})` : label}, with GL_${name}.`;
}
