import type { RulesEvidence } from '../../../model/evidence/rules.ts';
import type { Director } from '../../stage/director.ts';
import { RulesRecorder } from './recorder.ts';

let recorder: RulesRecorder;

export function warmUp(director: Director): Promise<void> {
  recorder = new RulesRecorder(director);
  return recorder.warmUp();
}

export const runFrames = (_: Director, from: number, to: number): Promise<void> => recorder.runFrames(from, to);

export const visitView = (_: Director, view: string): Promise<void> => recorder.visitView(view);

export const evidence = (): RulesEvidence => recorder.evidence;
