import type { CaptureContext } from '../step.ts';

export async function capturePresentation(_context: CaptureContext): Promise<object> {
  return {};
}
