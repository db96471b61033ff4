import { PageProblem } from '../probes/page-problem.ts';
import type { ProbeHost, Stage } from '../probes/stage.ts';

export function prepareForApp(_host: ProbeHost): void {}

export async function openApp(_host: ProbeHost): Promise<Stage> {
  throw new PageProblem('unobservable', 'Running apps cannot be checked yet.');
}
