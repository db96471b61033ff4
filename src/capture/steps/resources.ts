import type { CaptureContext } from '../step.ts';

export async function captureResources(_context: CaptureContext): Promise<object> {
  return {};
}
