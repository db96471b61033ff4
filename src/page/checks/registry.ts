import type { Answers, PageCalls } from '../../model/protocol/calls.ts';
import { originsOf } from '../origins/origins.ts';
import type { Director } from '../stage/director.ts';
import * as cache from './cache/steps.ts';
import * as contact from './contact/steps.ts';
import * as golden from './golden/steps.ts';
import * as lifecycle from './lifecycle/steps.ts';
import * as presentation from './presentation/steps.ts';
import * as resources from './resources/steps.ts';
import * as rules from './rules/steps.ts';
import * as shimmer from './shimmer/steps.ts';
import * as tour from './tour/steps.ts';
import * as trace from './trace/steps.ts';
import * as truth from './truth/steps.ts';
import * as tune from './tune/steps.ts';

type PageStep = (director: Director, ...args: unknown[]) => unknown;

const modules: Answers<PageCalls, Director> = {
  golden,
  shimmer,
  truth,
  tune,
  trace,
  contact,
  cache,
  origins: { of: (_, texts) => originsOf(texts) },
  tour,
  resources,
  lifecycle,
  rules,
  presentation,
};

export function findStep(name: string): PageStep {
  const [check, exported] = name.split('.');
  return Reflect.get(modules[check as keyof PageCalls], exported);
}
