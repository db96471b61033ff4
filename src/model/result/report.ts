import { z } from 'zod';
import { TOPOLOGY_KINDS } from '../config/plan.ts';
import { checkIdSchema, environmentSchema } from '../evidence/envelope.ts';
import { provenanceSchema } from '../evidence/provenance.ts';
import { auditSchema } from './audit.ts';
import { budgetResultSchema } from './budget-result.ts';
import { comparisonSchema } from './comparison.ts';
import { costsSchema } from './costs.ts';
import { judgedKnownFaultSchema } from './known-fault.ts';
import { findingSchema, pictureSchema, quantitiesSchema, verdictSchema } from './schemas.ts';
import { tuningSchema } from './tuning.ts';
import { againstSchema, upgradeSchema } from './upgrade.ts';

export const REPORT_VERSION = 1;

export type { BudgetResult } from './budget-result.ts';

const checkStatusSchema = z.object({ id: checkIdSchema, verdict: verdictSchema, reason: z.string().optional() });
export type CheckStatus = z.infer<typeof checkStatusSchema>;

const caseReportSchema = z.object({
  /** `scene/topology`, and `@r188` after it when several revisions of three run. */
  id: z.string(),
  scene: z.string(),
  topology: z.string(),
  kind: z.enum(TOPOLOGY_KINDS),
  /** The scene's URL, or its file relative to the working directory of the capture, with forward slashes. */
  source: z.string(),
  /** Never `warn`: only gates decide a verdict. Warnings are among the findings. */
  verdict: verdictSchema,
  environment: environmentSchema.nullable(),
  provenance: provenanceSchema.nullable(),
  /** The folder of `pictures` and the evidence, relative to the report, with forward slashes. */
  folder: z.string(),
  /** The checks that were selected. */
  checks: z.array(checkStatusSchema),
  numbers: quantitiesSchema,
  budgets: z.array(budgetResultSchema),
  /** Worst first. */
  findings: z.array(findingSchema),
  /** After `run`: each fault alone, with its size. A finding may speak for many. One too small to fail has the verdict `pass`. */
  faults: z.array(findingSchema).optional(),
  /** Those that `approve --known-faults` recorded for this case. */
  knownFaults: z.array(judgedKnownFaultSchema).optional(),
  costs: costsSchema.optional(),
  pictures: z.array(pictureSchema),
  /** What was derived or assumed for the user. */
  notes: z.array(z.string()),
  /** Each check's tables and series. */
  details: z.partialRecord(checkIdSchema, z.unknown()),
  /** Present when approving would settle a finding, and the case has no fault: the command that approves this case alone. */
  approveCommand: z.string().optional(),
});
export type CaseReport = z.infer<typeof caseReportSchema>;

export const reportSchema = z.object({
  schemaVersion: z.literal(REPORT_VERSION),
  verdict: verdictSchema,
  exitCode: z.literal([0, 1, 2, 3]),
  /** The version of shadowcheck that judged. */
  shadowcheck: z.string(),
  /** ISO 8601. */
  capturedAt: z.string(),
  /** That of the first case that reached a device. */
  environment: environmentSchema.nullable(),
  /** Present when the report covers one shard of a run. */
  shard: z.object({ index: z.number(), count: z.number() }).optional(),
  /** Findings about the run as a whole, such as a missing shard or an edited budget. */
  findings: z.array(findingSchema),
  cases: z.array(caseReportSchema),
  /** Present when a case has its own: the command that approves them all, and no case that has a fault. */
  approveCommand: z.string().optional(),
  /** Case ids after this make the command that approves just those. */
  approvePrefix: z.string().optional(),
  /** Present when a fault fails the run: the command that accepts today's faults. */
  knownFaultsCommand: z.string().optional(),
  /** Present when a known fault is fixed: the command that keeps it from coming back. */
  pruneCommand: z.string().optional(),
  comparisons: z.array(comparisonSchema).optional(),
  tunings: z.array(tuningSchema).optional(),
  /** For each tuning, the scene rendered with its settings. These decide the exit code of `tune`, and never a verdict. */
  proofs: z.array(caseReportSchema).optional(),
  upgrades: z.array(upgradeSchema).optional(),
  against: againstSchema.optional(),
  /** The config's numbers and gates, and those of cases that fail the audit. `shadowcheck audit` lists all. */
  audit: auditSchema.optional(),
});

/** The contents of `report.json`. */
export type Report = z.infer<typeof reportSchema>;
