import type { Fault, LightResult, NamedObject, Needs } from '../../model/evidence/truth.ts';
import type { Change } from '../../model/result/change.ts';

/** The largest of the faults that share a cause, with what is true of them all. */
export interface Diagnosed extends Fault {
  /** The objects at fault. */
  objects: NamedObject[];
  groups: NamedObject[];
  /** What the light's map must cover for every caster, in every sample. */
  casterNeeds?: Needs;
}

export interface Advice {
  /** What is wrong, to follow "<subject> ". */
  problem: string;
  /** Why, and whatever the fix does not say. */
  reason: string;
  fix?: Change[];
}

export type Adviser = (fault: Diagnosed, light: LightResult) => Advice;
