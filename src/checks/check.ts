import type { z } from 'zod';
import type { CheckId } from '../model/config/plan.ts';
import type { LimitProfile } from '../model/config/profile.ts';
import type { CaseEvidence, Environment } from '../model/evidence/case.ts';
import type { Image, Picture } from '../model/evidence/image.ts';
import type { Diagnosis, Finding, FindingKind } from '../model/result/finding.ts';
import type { Quantities } from '../model/result/quantity.ts';

export interface MetricInfo {
  unit: string;
  description: string;
  /** A time depends on the card; counts and bytes are shared by every adapter of one type. */
  timed?: boolean;
  /** The built-in gate, in `unit`. A config's Gated budget on the same metric replaces it. */
  gate?: { max?: number; min?: number; why: string };
}

export interface RuleInfo {
  kind: FindingKind;
  description: string;
}

/** The approved pictures of one case, by the file names that its evidence uses. */
export interface Baseline {
  environment: Pick<Environment, 'three' | 'browser' | 'cpu'>;
  files: string[];
  image(file: string): Image;
}

export interface CheckContext {
  evidence: CaseEvidence;
  /** Reads a PNG or a text file that lies beside the evidence. */
  image(file: string): Image;
  text(file: string): string;
  /** The device limits that the config holds the scene to, in place of the device's own. */
  profile: LimitProfile | null;
  /** Null until the case has been approved on this adapter. */
  baseline: Baseline | null;
  /** Whether the config waives `rule` for any of these names. A waived fault stays out of the metrics. */
  waived(rule: string, names: (string | undefined)[]): boolean;
  /** Whether the config gives this metric a Gated maximum of its own. */
  hasBudget(metric: string): boolean;
}

export interface CheckResult {
  /** Why the check does not apply. Budgets on its metrics are then skipped too. */
  skipped?: string;
  /** What it could not check, where that changes no verdict. */
  notes?: string[];
  numbers?: Quantities;
  /** Findings whose verdict needs no gate: a broken invariant, a warning, absent evidence. */
  findings?: Finding[];
  /** By metric id: what to report, in place of the bare figure, when a budget on that metric is violated. */
  diagnoses?: Record<string, Diagnosis[]>;
  /** A picture that has an `image` was made by the check and is still to be written. */
  pictures?: (Picture & { image?: Image })[];
  /** Tables and series for reports, kept in the case's `details` under the check's id. */
  details?: unknown;
}

/** A pure function of evidence, with the metrics and rules that it can report. */
export interface Check<Part = unknown> {
  id: CheckId;
  description: string;
  schema: z.ZodType<Part>;
  metrics: Record<string, MetricInfo>;
  rules: Record<string, RuleInfo>;
  judge(part: Part, context: CheckContext): CheckResult;
}
