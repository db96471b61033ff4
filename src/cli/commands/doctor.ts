import { describeAdapter } from '../../capture/browser/adapter.ts';
import { BrowserSession } from '../../capture/browser/session.ts';
import type { AdapterType } from '../../model/config/plan.ts';
import { PROFILE_LIMITS } from '../../model/config/profile.ts';
import { ExpectedError, messageOf } from '../../model/errors.ts';
import { terminalTable } from '../../report/terminal/text.ts';
import { counted } from '../../report/wording.ts';
import { loadSettings } from '../../run/config/load.ts';
import { findConfig } from '../../run/config/read.ts';
import type { RunOptions } from '../../run/options.ts';
import { VERSION } from '../../run/package.ts';
import { parseAdapter } from '../../run/plan/flags.ts';
import { installedRevisions } from '../../run/plan/revisions.ts';
import { shownPath } from '../../store/input-file.ts';
import { ownCommand } from '../../store/own-command.ts';

interface Diagnosis {
  rows: string[][];
  exitCode: number;
}

const trouble = (subject: string, error: unknown): Diagnosis => ({
  rows: messageOf(error)
    .split('\n')
    .map((line, index) => [index === 0 ? subject : '', line]),
  exitCode: error instanceof ExpectedError ? error.exitCode : 3,
});

async function examineConfig(flag?: string): Promise<Diagnosis> {
  const file = findConfig(flag);
  if (!file) return { rows: [['config', `none here; write one with: ${ownCommand('init')}`]], exitCode: 0 };
  const { scenes, gates } = await loadSettings(file);
  return {
    rows: [
      ['config', `${shownPath(file)}: ${counted(scenes.size, 'scene')}, ${counted(gates.budgets.length, 'budget')}`],
    ],
    exitCode: 0,
  };
}

async function examineAdapter(type: AdapterType, flag?: string): Promise<Diagnosis> {
  const session = new BrowserSession({ browser: flag, adapter: type });
  try {
    const browser = await session.browser();
    const adapter = await describeAdapter(browser);
    const rows = [['browser', `${await browser.version()}, ${browser.process()?.spawnfile ?? 'remote'}`]];
    if (adapter?.type !== type)
      return { rows: [...rows, [`${type} adapter`, 'none: WebGPU is not offered on one']], exitCode: 3 };
    rows.push(
      [
        `${type} adapter`,
        `WebGPU on ${[adapter.vendor, adapter.architecture, adapter.description].filter(Boolean).join(', ')}`,
      ],
      ['', `GPU timestamps: ${adapter.features.includes('timestamp-query') ? 'yes' : 'no'}`],
      ...PROFILE_LIMITS.map((name) => ['', `${name}: ${adapter.limits[name]}`]),
    );
    return { rows, exitCode: 0 };
  } finally {
    await session.close();
  }
}

/** Says what this machine offers. Only the adapter that was asked for, and the config, decide the exit code. */
export async function doctorCommand(options: RunOptions): Promise<number> {
  const wanted = parseAdapter(options.adapter);
  const other = wanted === 'software' ? 'hardware' : 'software';
  const revisions = installedRevisions(process.cwd()).map(({ revision }) => `r${revision}`);
  const config = await examineConfig(options.config).catch((error) => trouble('config', error));
  const adapter = await examineAdapter(wanted, options.browser).catch((error) => trouble('browser', error));
  const spare = await examineAdapter(other, options.browser).catch(() => null);
  const rows = [
    ['node', `${process.version}, ${process.platform} ${process.arch}`],
    ['three', revisions.join(', ') || 'not installed; add it with: npm install three'],
    ...config.rows,
    ...adapter.rows,
    ...(spare?.rows.slice(1) ?? []),
  ];
  console.log(terminalTable(['shadowcheck', VERSION], rows));
  return config.exitCode || adapter.exitCode;
}
