import type { z } from 'zod';
import { UsageError } from '../errors.ts';
import { UNLABELLED_BUDGET, UNLABELLED_NUMBER } from './labels.ts';

export type ConfigPath = (string | number)[];
export type ConfigSyntax = 'json' | 'script';

/** Something wrong at one place. The message goes on from the path: "scenes.quay.source … is missing." */
export interface ConfigIssue {
  path: ConfigPath;
  message: string;
  /** The key of that place that is at fault, where the message names one. */
  key?: string;
  /** A number or budget that lacks a label: the message is completed with the corrected line. */
  unlabelled?: { kind: 'number' | 'budget'; value: unknown };
}

export class ConfigError extends UsageError {
  readonly issues: ConfigIssue[];

  constructor(issues: ConfigIssue[]) {
    super(issues.map((issue) => describeIssue(issue, 'script')).join('\n'));
    this.issues = issues;
  }
}

export function refuseAt(path: ConfigPath, message: string): never {
  throw new ConfigError([{ path, message }]);
}

const isIdentifier = (key: string | number): boolean => /^[a-z_$][\w$-]*$/i.test(String(key));
const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

export const pathText = (path: ConfigPath): string =>
  path.map((key, index) => (isIdentifier(key) ? `${index ? '.' : ''}${key}` : `[${JSON.stringify(key)}]`)).join('');

function unlabelledNumber(path: ConfigPath, value: unknown): ConfigIssue {
  const bare = isRecord(value) ? value.value : value;
  if (typeof bare !== 'number' && typeof bare !== 'string') {
    return { path, message: 'must be a number labelled "Authored", "Derived" or "Measured".' };
  }
  const fault = isRecord(value) && 'label' in value ? `has the label ${JSON.stringify(value.label)}` : 'has no label';
  return {
    path,
    message: `${fault}. Say whether it is Authored or Derived:`,
    unlabelled: { kind: 'number', value: bare },
  };
}

function unlabelledBudget(path: ConfigPath, value: unknown): ConfigIssue {
  const message = 'must be a budget with the label "Gated" or "Measured"';
  if (!isRecord(value) || !('metric' in value)) return { path, message: `${message}.` };
  return { path, message: `${message}:`, unlabelled: { kind: 'budget', value } };
}

const jsonLine = (fields: object): string => JSON.stringify(fields, null, 1).replace(/\n\s*/g, ' ');

function correctedLine({ path, unlabelled }: ConfigIssue, syntax: ConfigSyntax): string {
  if (unlabelled?.kind === 'budget') {
    const { label: _, metric, ...options } = unlabelled.value as Record<string, unknown>;
    const label = 'tolerance' in options ? 'Measured' : 'Gated';
    if (syntax === 'json') return jsonLine({ label, metric, why: 'the reason', ...options });
    return `${label.toLowerCase()}(${JSON.stringify(metric)}, ${jsonLine({ why: 'the reason', ...options })})`;
  }
  const key = path.at(-1);
  return syntax === 'json'
    ? `"${key}": ${jsonLine({ label: 'Authored', value: unlabelled?.value, why: 'the reason' })}`
    : `${key}: authored(${JSON.stringify(unlabelled?.value)}, 'the reason')`;
}

export function describeIssue(issue: ConfigIssue, syntax: ConfigSyntax): string {
  const line = `${pathText(issue.path) || 'The config'} ${issue.message}`;
  return issue.unlabelled ? `${line}\n    ${correctedLine(issue, syntax)}` : line;
}

const valueAt = (root: unknown, path: ConfigPath): unknown =>
  path.reduce<unknown>((value, key) => (isRecord(value) ? value[key] : undefined), root);

/** Words for the issues that no schema words itself. */
export const issueWording: z.core.$ZodErrorMap = (issue) => {
  if (issue.input === undefined) return 'is missing.';
  if (issue.code === 'too_big') return `must be under ${issue.maximum}.`;
  if (issue.code === 'too_small') return `must be over ${issue.minimum}.`;
  if (issue.code !== 'invalid_type') return 'is not valid here.';
  const expected = { record: 'object', int: 'integer' }[issue.expected as string] ?? issue.expected;
  return `must be ${/^[aeiou]/.test(expected) ? 'an' : 'a'} ${expected}.`;
};

/** The alternative of a union that was meant: of the right type, with the fewest unknown keys, then faults. */
function meantAlternative(alternatives: z.core.$ZodIssue[][], value: unknown): z.core.$ZodIssue[] | undefined {
  const wrongType = (issue: z.core.$ZodIssue): boolean =>
    issue.path.length === 0 &&
    (issue.code === 'invalid_value'
      ? typeof value !== 'string'
      : ['invalid_type', 'invalid_union'].includes(issue.code));
  const unknownKeys = (issues: z.core.$ZodIssue[]): number =>
    issues.flatMap((issue) => (issue.code === 'unrecognized_keys' ? issue.keys : [])).length;
  return alternatives
    .filter((issues) => !issues.some(wrongType))
    .sort((a, b) => unknownKeys(a) - unknownKeys(b) || a.length - b.length)[0];
}

/** Zod's issues as ours. `root` is the value that was parsed, and `base` the place of the issues in it. */
export function fromZodIssues(issues: z.core.$ZodIssue[], root: unknown, base: ConfigPath = []): ConfigIssue[] {
  return issues.flatMap((issue) => {
    const path = [...base, ...(issue.path as ConfigPath)];
    const owner = 'discriminator' in issue ? path.slice(0, -1) : path;
    if (issue.message === UNLABELLED_NUMBER) return unlabelledNumber(owner, valueAt(root, owner));
    if (issue.message === UNLABELLED_BUDGET) return unlabelledBudget(owner, valueAt(root, owner));
    const meant = issue.code === 'invalid_union' && meantAlternative(issue.errors, valueAt(root, path));
    if (meant) return fromZodIssues(meant, root, path);
    return { path, message: issue.message, key: issue.code === 'unrecognized_keys' ? issue.keys[0] : undefined };
  });
}
