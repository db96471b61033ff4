import type { CaptureContext } from '../step.ts';

export async function captureLifecycle(_context: CaptureContext): Promise<object> {
  return {};
}
