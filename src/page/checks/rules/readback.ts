import type { RulesEvidence } from '../../../model/evidence/rules.ts';
import type { RendererProbe } from '../../renderer/probe.ts';

/** Counts the page's own reads from the GPU. Call the result once a frame; it returns the totals so far. */
export function watchReadback(probe: RendererProbe): () => RulesEvidence['readback'] {
  const totals = { frames: 0, bytes: 0 };
  let frameBytes = 0;
  probe.watchReadback((bytes) => {
    frameBytes += bytes;
  });
  return () => {
    if (frameBytes > 0) totals.frames++;
    totals.bytes += frameBytes;
    frameBytes = 0;
    return totals;
  };
}
