import type { Triple } from '../../model/config/plan.ts';
import type { Fault, LightResult, NamedObject } from '../../model/evidence/truth.ts';
import type { Change } from '../../model/result/change.ts';
import type { ErrorFacts } from './error-facts.ts';

/** What a cause found out about an error. Its `caster` is the blocker unless it says otherwise, or that there is none. */
export interface Blame {
  /** Index of the object at fault. */
  caster?: number;
  /** A point of it that the map should have held. */
  point?: Triple;
  gapMetres?: number;
  neighbour?: Fault['neighbour'];
}

export type Test = (facts: ErrorFacts) => Blame | boolean | undefined;

/** The largest of the faults that share a cause, with the objects, groups and receivers of them all. */
export type Diagnosed = Fault & Record<'objects' | 'groups' | 'receivers', NamedObject[]>;

/** By the path of a property, such as `shadow.bias`. */
export type Values = Record<string, Change['to']>;

/** What to say of a fault, and what to set on each thing that has a part in it. */
export interface Advice extends Partial<Record<'renderer' | 'objects' | 'groups' | 'receivers' | 'light', Values>> {
  /** What is wrong, to follow "<subject> ". */
  problem?: string;
  /** Why, and whatever the values do not say. */
  reason?: string;
}

/** One reason for a wrong shadow: how to know it, what to say, and what to change. */
export interface CauseDefinition extends Advice {
  /** For a shadow that the picture implies and no map was asked for. */
  implies?: Test;
  /** Holds where the cause is certain. */
  proves?: Test;
  /** Asked only where no cause is certain. */
  suggests?: Test;
  /** The part of the advice that depends on the fault. */
  advise?(fault: Diagnosed, light: LightResult): Advice;
  /** Takes the place of all but the problem, where that would not work under `WebGLRenderer`. */
  onWebGl?: Advice;
  /** What to ask of a node or an addon that sizes and biases its maps itself. */
  remedy?: 'more bias' | 'less bias' | 'finer texels';
}

/** By name, within a kind. The first that holds is taken. */
export type Causes = Record<string, CauseDefinition>;

export const isWebGl = ({ settings }: Pick<LightResult, 'settings'>): boolean => settings?.renderer === 'webgl';

export const DEPTH_MATERIAL = '`customDepthMaterial` (under a PointLight, `customDistanceMaterial`)';
