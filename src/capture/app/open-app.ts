import type { CasePlan } from '../../model/plan.ts';
import type { PageSource } from '../site.ts';
import { CaptureProblem } from '../step.ts';

export type AppSource = Extract<CasePlan['source'], { kind: 'url' }>;

export async function reachApp(_plan: CasePlan, _source: AppSource): Promise<PageSource> {
  throw new CaptureProblem({ kind: 'unobservable', message: 'Running apps cannot be checked yet.' });
}
