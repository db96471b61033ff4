import { z } from 'zod';
import type { CasePlan } from '../config/plan.ts';
import { fingerprint } from '../fingerprint.ts';
import type { Environment } from './case.ts';

/** What makes a number Measured: where it was captured, and of what. */
export const provenanceSchema = z.object({
  device: z.string(),
  /** `WxH` */
  resolution: z.string(),
  dpr: z.number(),
  scene: z.string(),
  trace: z.string(),
});
export type Provenance = z.infer<typeof provenanceSchema>;

/** The rasterisers on the CPU other than SwiftShader. Each draws pixels of its own. */
const OTHER_SOFTWARE: [RegExp, string][] = [
  [/warp|basic render/i, 'software-warp'],
  [/llvmpipe|lavapipe/i, 'software-llvmpipe'],
];

export function deviceName({ adapter }: Environment): string {
  // Each build of Chrome describes SwiftShader differently, and all of them draw the same pixels.
  if (adapter.type === 'software')
    return (
      OTHER_SOFTWARE.find(([pattern]) => pattern.test(adapter.architecture + adapter.description))?.[1] ?? 'software'
    );
  return adapter.description || `${adapter.vendor} ${adapter.architecture}`.trim() || 'unnamed hardware';
}

function traceName(plan: CasePlan): string {
  const length = plan.sustainSeconds ? `${plan.sustainSeconds} s` : `${plan.frames} frames`;
  const path = plan.path ? `path ${fingerprint(JSON.stringify(plan.path)).slice(0, 8)}` : "the scene's own path";
  return `${length} at ${plan.target.refreshHz} Hz after ${plan.warmupFrames} of warm-up, ${path}, seed ${plan.seed}`;
}

export const provenanceOf = (plan: CasePlan, environment: Environment): Provenance => ({
  device: deviceName(environment),
  resolution: `${environment.width}x${environment.height}`,
  dpr: environment.dpr,
  scene: plan.scene,
  trace: traceName(plan),
});

export const describeProvenance = ({ device, resolution, dpr, scene, trace }: Provenance): string =>
  `${device}, ${resolution} at DPR ${dpr}, scene ${scene}, ${trace}`;
