import { resolve } from 'node:path';
import type { AdapterType, CheckId, RendererKind } from '../model/config/plan.ts';
import type { Config } from '../model/config/schema.ts';
import { suggest } from '../model/config/suggest.ts';
import { UsageError } from '../model/errors.ts';
import type { Finding } from '../model/result/finding.ts';

/** The flags of `shadowcheck run`. Paths are relative to the working directory. */
export interface RunOptions {
  /** Names in the config, files or URLs. None: the whole config. */
  scenes?: string[];
  /** Default: `shadowcheck.config.{ts,js,mjs,json}`, if there is one. */
  config?: string;
  /** A config that is in no file. Its paths start from the working directory. */
  configObject?: Config;
  /** Names in the config, or kinds. */
  topology?: string[];
  check?: CheckId[];
  /** Selectors of what to click in each app, in order, after its own `steps`. */
  click?: string[];
  /** Keys to keep down in each app, after those clicks. */
  hold?: string[];
  /** Metres from the camera within which shadows are drawn and judged, for every topology of the run. */
  distance?: number;
  /** Default `reports`. */
  out?: string;
  /** Default `baselines`. */
  baselines?: string;
  /** `WxH`, such as `1280x720`. */
  size?: string;
  frames?: number;
  /** Seconds to trace for, in place of `frames`. */
  sustain?: number;
  /** Seconds that a page may go without making progress. */
  timeout?: number;
  /** Default `software`. */
  adapter?: AdapterType;
  /** An executable or a `ws://` address. */
  browser?: string;
  /** `i/n`, such as `2/3`. */
  shard?: string;
  /** Browsers that share the checks. Default: one for each core, up to 12. */
  workers?: number;
  /** GiB that one scene may take. Default 4, or 60% of a smaller machine's. */
  maxMemory?: number;
  /** Installed revisions of three, such as `['185', '188']`. */
  three?: string[];
  /** What draws a model or a scene module. Default `['webgpu']`. */
  renderer?: RendererKind[];
  /** Folders of earlier runs, to say what has changed since the latest. */
  against?: string[];
  /** `tune`: the module to write, in place of one in `out`. */
  write?: string;
  /** Ends the run early, which rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

const OPTION_NAMES: (keyof RunOptions)[] = [
  'scenes',
  'config',
  'topology',
  'check',
  'click',
  'hold',
  'distance',
  'out',
  'baselines',
  'size',
  'frames',
  'sustain',
  'timeout',
  'adapter',
  'browser',
  'shard',
  'workers',
  'maxMemory',
  'three',
  'renderer',
  'against',
  'signal',
  'onProgress',
];

/** For callers without types: a misspelt `adapter` would otherwise skip every hardware budget in silence. */
export function assertKnownOptions(options: Omit<RunOptions, 'config'>): void {
  const list = (['scenes', 'topology', 'check', 'click', 'hold', 'three', 'against'] as const).find(
    (name) => !Array.isArray(options[name] ?? []),
  );
  if (list) throw new UsageError(`run() takes a list as "${list}". A config goes in run({ config }).`);
  const unknown = Object.keys(options).find((name) => !OPTION_NAMES.includes(name as keyof RunOptions));
  if (unknown) throw new UsageError(`run() has no option "${unknown}". ${suggest(unknown, OPTION_NAMES)}`);
}

export interface Progress {
  /** Cases whose capture has ended, of `total`. */
  done: number;
  total: number;
  case: string;
  /** What has just begun; null when the capture has just ended. */
  step: string | null;
  /** Absent as a step begins. Then how far it has come, such as `check 2 of 8, frame 12 of 60`. */
  detail?: string;
  /** The end of what a `webServer` or Vite printed before it failed. No report holds it. */
  printed?: string;
  /** A fault that has just become certain. The report may word it for a worse view that comes later. */
  finding?: Finding;
}

export const DEFAULT_OUT = 'reports';
export const DEFAULT_BASELINES = 'baselines';

export const outDirectory = (options: RunOptions): string => resolve(options.out ?? DEFAULT_OUT);
