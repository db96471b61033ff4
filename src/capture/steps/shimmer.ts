import type { CaptureContext } from '../step.ts';

export async function captureShimmer(_context: CaptureContext): Promise<object> {
  return {};
}
