import type { RulesEvidence } from '../../../model/evidence/rules.ts';
import type { Director } from '../../stage/director.ts';
import { passengers } from '../tour/tour.ts';
import { RulesRecorder } from './recorder.ts';

let recorder: RulesRecorder;

export function board(director: Director): void {
  recorder = new RulesRecorder(director);
  passengers.push(recorder);
}

export const evidence = (): RulesEvidence => recorder.finish();
