import type { Triple } from '../../model/config/plan.ts';
import type { Fault, LightResult, NamedObject, Needs } from '../../model/evidence/truth.ts';
import type { Change } from '../../model/result/change.ts';
import { onObjects } from './changes.ts';
import type { ErrorFacts } from './error-facts.ts';

/** What a cause found out about an error. `true` blames the blocker, if there is one. */
export interface Blame {
  /** Index of the object at fault. */
  caster?: number;
  /** A point of it that the map should have held. */
  point?: Triple;
  gapMetres?: number;
  neighbour?: Fault['neighbour'];
}

export type Test = (facts: ErrorFacts) => Blame | boolean | undefined;

/** The largest of the faults that share a cause, with what is true of them all. */
export interface Diagnosed extends Fault {
  /** The objects at fault. */
  objects: NamedObject[];
  groups: NamedObject[];
  receivers: NamedObject[];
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

/** One reason for a wrong shadow: how to know it, what to say, and what to change. */
export interface CauseDefinition {
  /** For a shadow that the picture implies and no map was asked for. */
  implies?: Test;
  /** Holds where the cause is certain. */
  proves?: Test;
  /** Asked only where no cause is certain. */
  suggests?: Test;
  advise: Adviser;
}

/** By name, within a kind. The first that holds is taken. */
export type Causes = Record<string, CauseDefinition>;

export const isWebGl = ({ settings }: Pick<LightResult, 'settings'>): boolean => settings?.renderer === 'webgl';

export const depthMaterialOf = ({ type }: LightResult): string =>
  type === 'point' ? 'customDistanceMaterial' : 'customDepthMaterial';

/** A cause with nothing to measure, and the property of the objects at fault that cures it, if one does. */
export const plain =
  (problem: string, reason: string, cure?: [property: string, to: Change['to']]): Adviser =>
  ({ objects }) => ({ problem, reason, fix: cure && onObjects(objects, ...cure, reason) });

export const onGroups =
  (problem: string, reason: string, property: string, descendants?: true): Adviser =>
  ({ groups }) => ({
    problem,
    reason,
    fix: onObjects(groups, property, true, reason).map((change) => ({ ...change, subject: 'group', descendants })),
  });

/** For where the advice for `WebGPURenderer` would not work. */
export const byRenderer =
  (webGpu: Adviser, webGl: Adviser): Adviser =>
  (fault, light) =>
    (isWebGl(light) ? webGl : webGpu)(fault, light);
