import { type ExaminedSample, explainSample, measureSample } from '../examine-sample.ts';
import { castersOf } from '../rays/casters.ts';
import { Tracer } from '../rays/tracer.ts';
import { replaying } from './cut-out-answers.ts';
import type { StoredSample } from './sample-file.ts';

export const tracerOfStored = ({ sample, answers }: StoredSample): Tracer =>
  new Tracer(castersOf(sample.geometry), { ask: replaying(answers) });

export const examineStored = async (stored: StoredSample): Promise<ExaminedSample> =>
  explainSample(stored.sample, await measureSample(stored.sample, tracerOfStored(stored), stored));
