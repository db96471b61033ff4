import type { RulesEvidence } from '../../../model/evidence/rules.ts';
import { intercept } from '../../runtime/intercept.ts';
import { isProbing } from '../../webgpu/api/device.ts';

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
