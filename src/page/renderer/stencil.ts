import { timeline } from '../runtime/records.ts';
import type { DrawCommand, Stencil } from './passes.ts';

/** A clear, or a draw to run again. `index` is its place among those that were asked for, and -1 for a mask. */
export type ReplayStep<Command> = { clearedTo: number } | { command: Command; index: number };

/**
 * Puts before each draw the clears and masks that made the stencil which it was tested against, whichever render call
 * they were part of. A mask shows nothing itself, so no list of surfaces has it.
 */
export function withStencilMasks<Command extends DrawCommand>(draws: Command[]): ReplayStep<Command>[] {
  const done = new Set<Stencil>();
  return draws.flatMap((command, index) => {
    const steps: ReplayStep<Command>[] = [{ command, index }];
    for (let at = command.stencil; at && !done.has(at); at = 'clearedTo' in at ? undefined : at.stencil) {
      done.add(at);
      steps.push('clearedTo' in at ? at : { command: at as Command, index: -1 });
    }
    done.add(command);
    return steps.reverse();
  });
}

const stencils = new WeakMap<object, { stencil: Stencil; serial: number }>();

export const clearStencil = (target: object, clearedTo: number): void =>
  void stencils.set(target, { stencil: { clearedTo }, serial: timeline.serial });

/** Notes a draw under a stencil test. The buffers of an earlier frame's draws may be gone, so each frame starts from 0. */
export function drawThroughStencil(target: object, command: DrawCommand, writes: boolean): void {
  if (stencils.get(target)?.serial !== timeline.serial) clearStencil(target, 0);
  command.stencil = stencils.get(target)?.stencil;
  if (writes) stencils.set(target, { stencil: command, serial: timeline.serial });
}
