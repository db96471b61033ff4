import type { CaptureContext } from '../step.ts';

export async function captureTruth(_context: CaptureContext): Promise<object> {
  return {};
}
