import type { Change } from './change.ts';

export const VERDICTS = ['pass', 'warn', 'fail', 'inconclusive', 'skipped'] as const;
export type Verdict = (typeof VERDICTS)[number];

export const FINDING_KINDS = [
  'acne',
  'detachment',
  'missing',
  'stale',
  'parity',
  'seam',
  'coarse',
  'shimmer',
  'leak',
  'redraw',
  'golden',
  'budget',
  'cache',
  'setup',
  'presentation',
] as const;
export type FindingKind = (typeof FINDING_KINDS)[number];

export interface FaultSize {
  value: number;
  unit: string;
  /** What it was when it was recorded as known, or in the run that it is held against. */
  was?: number;
}

export interface Finding {
  /** `check/name`, such as `truth/detachment`. */
  rule: string;
  kind: FindingKind;
  verdict: Verdict;
  message: string;
  /** What to change, in world units. */
  hint: string;
  /** The changes that the hint spells out, where setting properties is the cure. */
  fix?: Change[];
  light?: string;
  /** The object at fault: the caster, where there is one. */
  object?: string;
  /** Where to find `object`: its place, groups, glTF file, React component and line, as far as they are known. */
  origin?: string;
  /** Further objects with the same fault. */
  others?: string[];
  receiver?: string;
  view?: string;
  frame?: number;
  /** The scene's time at that frame. */
  seconds?: number;
  /** The limit that it breaks, such as `shadow.bytes ≤ 48 MiB`. */
  budget?: string;
  /** How large this one fault is, where it has been singled out: its metric without the others, or a count. */
  size?: FaultSize;
  /** Why a fault does not count. Its verdict is then `skipped`. */
  excuse?: 'known' | 'waived';
  /** The picture that shows where: a file name in the case's evidence folder. */
  picture?: string;
}

/** What a check knows of a fault. Whether it fails is up to the gate on its metric. */
export type Diagnosis = Omit<Finding, 'verdict'>;
