import type { RulesEvidence } from '../../../model/evidence/rules.ts';
import type { Director } from '../../stage/director.ts';
import { observers } from '../tour/tour.ts';
import { RulesRecorder } from './recorder.ts';

let recorder: RulesRecorder;

export function observe(director: Director): void {
  recorder = new RulesRecorder(director);
  observers.push(recorder);
}

export const evidence = (): RulesEvidence => recorder.finish();
