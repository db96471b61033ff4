import type { AdapterType, CasePlan, CheckId, RendererKind } from '../config/plan.ts';
import type { Quantities } from '../result/quantity.ts';

export interface Environment {
  three: string;
  /** Absent: `webgpu`. */
  renderer?: RendererKind;
  browser: string;
  /** The architecture that the browser ran on, such as `x64`. Unknown for a remote one. */
  cpu?: string;
  adapter: {
    type: AdapterType;
    vendor: string;
    architecture: string;
    description: string;
    features: string[];
    limits: Record<string, number>;
    /** What the scene's `requiredLimits` asked for beyond what the adapter has. */
    unmetLimits?: Record<string, number>;
  };
  width: number;
  height: number;
  dpr: number;
}

/**
 * Why a capture fell short, and what that makes of the case:
 * - `scene`: the user's scene or topology is wrong (exit 2).
 * - `validation`: WebGPU reported a validation error, or a shader did not link (the case fails).
 * - `limit`: a shader binds more than the device allows (the case fails).
 * - `unsupported`: this renderer or revision of three cannot do the topology or the scene (the case is skipped).
 * - `no-webgpu`, `adapter-limit`, `device-lost`, `blank`, `timeout`, `crash`, `stopped`, `unobservable`: inconclusive.
 * - `bug`: shadowcheck's own code threw (that check is inconclusive).
 * - `memory`: a scene that was built went on to outgrow its limit (that check is inconclusive).
 */
export const PROBLEM_KINDS = [
  'scene',
  'validation',
  'limit',
  'adapter-limit',
  'unsupported',
  'no-webgpu',
  'device-lost',
  'blank',
  'timeout',
  'crash',
  'memory',
  'bug',
  'stopped',
  'unobservable',
] as const;

export interface Problem {
  kind: (typeof PROBLEM_KINDS)[number];
  /** The check whose capture met it. */
  check?: CheckId;
  message: string;
  hint?: string;
  /** What another program printed. It may hold anything, so it goes to the terminal and is never stored. */
  printed?: string;
}

/** All that was captured for one case. Pictures and logs lie beside it, named by the parts. */
export interface CaseEvidence {
  plan: CasePlan;
  /** Null where no page got as far as a device. */
  environment: Environment | null;
  /** What was derived or assumed for the user, such as a sun for a glTF file that has none. */
  notes: string[];
  /** Numbers that the topology or the loader derived from the scene. */
  setup: Quantities;
  problems: Problem[];
  /** The checks that have nothing to judge in this scene, each with the reason. */
  skipped?: Partial<Record<CheckId, string>>;
  /** One part for each check that was captured; the check's own schema reads it. */
  parts: Partial<Record<CheckId, unknown>>;
  /** Where a user can find the objects that the parts name. */
  origins?: { name: string; origin: string }[];
  /** The checks whose parts are what they had when they were cut short. They can fail, and cannot pass. */
  incomplete?: CheckId[];
}

/** False where the evidence cannot tell. */
export const hasContactShadows = ({ skipped }: CaseEvidence): boolean => skipped !== undefined && !skipped.contact;
