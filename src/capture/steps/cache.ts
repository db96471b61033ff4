import type { CaptureContext } from '../step.ts';

export async function captureCache(_context: CaptureContext): Promise<object> {
  return {};
}
