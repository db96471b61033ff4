import { availableParallelism, totalmem } from 'node:os';
import { isRemoteBrowser } from '../../capture/browser/find.ts';
import { LIMITS } from '../../model/config/limits.ts';
import { type NumberRule, ruleFault } from '../../model/config/numbers.ts';
import type { AdapterType } from '../../model/config/plan.ts';
import { suggest } from '../../model/config/suggest.ts';
import { UsageError } from '../../model/errors.ts';
import { adapterTypeSchema } from '../../model/evidence/envelope.ts';
import type { Overrides } from '../config/resolve.ts';
import { CAPTURE_RULES, TARGET_RULES } from '../config/rules.ts';
import type { RunOptions } from '../options.ts';

function checked(flag: string, value: number | undefined, rule: NumberRule): number | undefined {
  if (value === undefined) return undefined;
  const fault = Number.isFinite(value) ? ruleFault(value, rule) : 'must be a number.';
  if (fault) throw new UsageError(`${flag} ${fault}`);
  return value;
}

export function choice<Name extends string>(flag: string, name: string, known: readonly Name[]): Name {
  if (known.includes(name as Name)) return name as Name;
  throw new UsageError(`${flag} has the unknown value "${name}". ${suggest(name, known)}`);
}

export const parseAdapter = (adapter = 'software'): AdapterType =>
  choice('--adapter', adapter, adapterTypeSchema.options);

export function parseSize(size?: string): { width: number; height: number } | undefined {
  if (size === undefined) return undefined;
  const match = /^(\d+)\s*[x×]\s*(\d+)$/i.exec(size.trim());
  if (!match) throw new UsageError(`--size is "${size}"; write it as WxH, such as 1280x720.`);
  const [width, height] = [Number(match[1]), Number(match[2])];
  checked('The width in --size', width, TARGET_RULES.width);
  checked('The height in --size', height, TARGET_RULES.height);
  return { width, height };
}

export function parseShard(shard = '1/1'): { index: number; count: number } {
  const [index, count] = /^(\d+)\/(\d+)$/.exec(shard.trim())?.slice(1).map(Number) ?? [0, 0];
  if (index < 1 || index > count)
    throw new UsageError(`--shard is "${shard}"; write it as i/n with i from 1 to n, such as 2/3.`);
  checked('The count in --shard', count, { unit: '', max: LIMITS.cases });
  return { index, count };
}

const machineBytes = (): number => Math.min(totalmem(), process.constrainedMemory() || Infinity);

/** More than this wait for the one process that judges what they read. */
const MOST_DEFAULT_WORKERS = 12;

/** By default one for each core, as far as each could take its limit of memory. A remote browser may be a phone. */
export function workersFor({ workers, maxMemory, browser = process.env.SHADOWCHECK_BROWSER }: RunOptions): number {
  const given = checked('--workers', workers, { unit: '', min: 1, max: LIMITS.workers, integer: true });
  if (given || (browser && isRemoteBrowser(browser))) return given ?? 1;
  const room = Math.floor(machineBytes() / parseMaxMemory(maxMemory));
  return Math.max(1, Math.min(availableParallelism(), room, MOST_DEFAULT_WORKERS));
}

/** In bytes. On a small machine, or in a small container, the default leaves room for Chrome itself and for us. */
export function parseMaxMemory(gibibytes?: number): number {
  const fallback = Math.min(LIMITS.sceneMemoryGiB, (0.6 * machineBytes()) / 2 ** 30);
  return (checked('--max-memory, in GiB,', gibibytes, { unit: '', min: 0.25, max: 1024 }) ?? fallback) * 2 ** 30;
}

export const overridesOf = (options: RunOptions): Overrides => ({
  ...parseSize(options.size),
  frames: checked('--frames', options.frames, CAPTURE_RULES.frames),
  sustainSeconds: checked('--sustain', options.sustain, CAPTURE_RULES.sustainSeconds),
  timeoutSeconds: checked('--timeout', options.timeout, CAPTURE_RULES.timeoutSeconds),
});
