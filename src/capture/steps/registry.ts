import type { CheckId } from '../../model/config/plan.ts';
import type { CaptureStep } from '../step.ts';
import { captureCache } from './cache.ts';
import { captureContact } from './contact.ts';
import { captureGolden } from './golden.ts';
import { captureLifecycle } from './lifecycle.ts';
import { capturePresentation } from './presentation.ts';
import { captureResources } from './resources.ts';
import { captureShimmer } from './shimmer.ts';
import { captureTrace } from './trace.ts';
import { captureTruth } from './truth.ts';

export const captureSteps: Record<CheckId, CaptureStep> = {
  golden: captureGolden,
  shimmer: captureShimmer,
  truth: captureTruth,
  contact: captureContact,
  trace: captureTrace,
  cache: captureCache,
  resources: captureResources,
  lifecycle: captureLifecycle,
  rules: async ({ tour }) => (await tour()).rules,
  presentation: capturePresentation,
};
