import { PageProblem } from '../runtime/page-problem.ts';
import type { KindContext } from './sun-rig.ts';

/** Skips a case that needs more of a map than its depth, which is all that shadowcheck's own nodes keep. */
export function requireDepthOnly({ renderer, filter }: KindContext, subject: string): void {
  if (filter !== 'vsm' && !renderer.shadowMap.transmitted) return;
  const what = filter === 'vsm' ? 'VSM' : 'transmitted colour';
  throw new PageProblem('unsupported', `${subject} keeps depth alone, and cannot do ${what}.`);
}
