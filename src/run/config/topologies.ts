import { resolve } from 'node:path';
import { ConfigError, type ConfigPath, fromZodIssues, issueWording, refuseAt } from '../../model/config/issues.ts';
import { labelledSchema } from '../../model/config/labels.ts';
import type { ConfigNumbers } from '../../model/config/numbers.ts';
import type { TopologyPlan } from '../../model/config/plan.ts';
import type { TopologyConfig } from '../../model/config/schema.ts';
import { ANY_UNIT } from '../../model/config/units.ts';
import { KINDS_OF_KEY, TOPOLOGY_RULES } from './rules.ts';

const isNumberLike = (value: unknown): boolean =>
  typeof value === 'number' || (typeof value === 'object' && value !== null && 'label' in value);

/** A node's options are its own business, except that the numbers among them need labels like any other. */
function declareOptions(
  path: ConfigPath,
  options: Record<string, unknown>,
  numbers: ConfigNumbers,
): () => Record<string, unknown> {
  const getters = Object.entries(options).map(([key, value]): [string, () => unknown] => {
    if (!isNumberLike(value)) return [key, () => value];
    const parsed = labelledSchema.safeParse(value, { error: issueWording });
    if (parsed.success) return [key, numbers.declare([...path, key], parsed.data, { unit: ANY_UNIT })];
    const issues = fromZodIssues(parsed.error.issues, value);
    throw new ConfigError(issues.map((issue) => ({ ...issue, path: [...path, key, ...issue.path] })));
  });
  return () => Object.fromEntries(getters.map(([key, get]) => [key, get()]));
}

/** Declares a topology's numbers, and returns what resolves it once all numbers are declared. */
export function declareTopology(
  name: string,
  topology: TopologyConfig,
  directory: string,
  numbers: ConfigNumbers,
): () => TopologyPlan {
  const path = ['topologies', name];
  const { kind, light, filter, reversedDepth, module, options } = topology;
  for (const [key, kinds] of Object.entries(KINDS_OF_KEY)) {
    if (topology[key as keyof TopologyConfig] !== undefined && !kinds.includes(kind)) {
      refuseAt([...path, key], `means nothing to the kind ${kind}; it is for ${kinds.join(', ')}.`);
    }
  }
  if (kind === 'custom' && !module)
    refuseAt([...path, 'module'], 'is missing: a custom topology names the module that attaches its node.');

  const values = numbers.declareEach(path, topology, TOPOLOGY_RULES);
  const optionValues = options && declareOptions([...path, 'options'], options, numbers);
  return () => ({
    kind,
    light,
    filter,
    reversedDepth,
    ...values(),
    module: module && resolve(directory, module),
    options: optionValues?.(),
  });
}
