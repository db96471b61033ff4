import type { CaptureContext } from '../step.ts';

export async function captureRules(_context: CaptureContext): Promise<object> {
  return {};
}
