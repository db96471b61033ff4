import { cacheCheck } from './cache/check.ts';
import type { Check } from './check.ts';
import { contactCheck } from './contact/check.ts';
import { goldenCheck } from './golden/check.ts';
import { lifecycleCheck } from './lifecycle/check.ts';
import { presentationCheck } from './presentation/check.ts';
import { resourcesCheck } from './resources/check.ts';
import { rulesCheck } from './rules/check.ts';
import { shimmerCheck } from './shimmer/check.ts';
import { traceCheck } from './trace/check.ts';
import { truthCheck } from './truth/check.ts';

export const checks: Check[] = [
  goldenCheck,
  shimmerCheck,
  truthCheck,
  contactCheck,
  traceCheck,
  cacheCheck,
  resourcesCheck,
  lifecycleCheck,
  rulesCheck,
  presentationCheck,
];
