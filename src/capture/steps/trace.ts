import type { CaptureContext } from '../step.ts';

export async function captureTrace(_context: CaptureContext): Promise<object> {
  return {};
}
