import { threshold } from '../../model/thresholds.ts';
import { ANY_RENDERER, type Rule } from './rule.ts';

export const readback: Rule = {
  id: 'readback',
  description: 'The frame loop reads data back from the GPU.',
  renderers: ANY_RENDERER,
  find: ({ readback, frames }) =>
    readback.frames < Math.max(threshold('rules.leastRepeats'), frames * threshold('rules.readbackShare'))
      ? []
      : [
          {
            verdict: 'warn',
            message: `The page read ${readback.bytes} bytes back from the GPU, in ${readback.frames} of ${frames} frames.`,
            hint: 'A result arrives at least 1 frame late, and waiting for it stalls the frame. Keep dirty state on the CPU, and read back only on demand.',
          },
        ],
};
