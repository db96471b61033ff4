import type { RulesEvidence } from '../../model/evidence/rules.ts';
import { isProbing } from '../probes/gpu/device.ts';
import { intercept } from '../probes/intercept.ts';

/** Counts the page's own reads from the GPU. Call the result once a frame; it returns the totals so far. */
export function watchReadback(): () => RulesEvidence['readback'] {
  const totals = { frames: 0, bytes: 0 };
  let frameBytes = 0;
  intercept(GPUBuffer.prototype, 'mapAsync', (original, args, buffer) => {
    if (!isProbing() && args[0] & GPUMapMode.READ) frameBytes += buffer.size;
    return original(...args);
  });
  return () => {
    if (frameBytes > 0) totals.frames++;
    totals.bytes += frameBytes;
    frameBytes = 0;
    return totals;
  };
}
