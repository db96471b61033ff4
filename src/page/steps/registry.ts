import type { Director } from '../probes/director.ts';
import * as cache from './cache.ts';
import * as golden from './golden.ts';
import * as lifecycle from './lifecycle.ts';
import * as presentation from './presentation.ts';
import * as resources from './resources.ts';
import * as rules from './rules.ts';
import * as shimmer from './shimmer.ts';
import * as trace from './trace.ts';
import * as truth from './truth.ts';

type PageStep = (director: Director, ...args: unknown[]) => unknown;

const modules: Record<string, object> = {
  golden,
  shimmer,
  truth,
  trace,
  cache,
  resources,
  lifecycle,
  rules,
  presentation,
};

/** `golden.captureView` is the export `captureView` of `golden.ts`. */
export function findStep(name: string): PageStep {
  const [check, exported] = name.split('.');
  return Reflect.get(modules[check], exported);
}
