import { isAbsolute, relative } from 'node:path';
import { DEFAULT_BASELINES, DEFAULT_OUT, type RunOptions } from '../options.ts';

const posixQuoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
const powerShellQuoted = (text: string): string => `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`;

/** One word for the user's shell, whatever it holds. */
export function shellWord(text: string, platform: NodeJS.Platform = process.platform): string {
  if (/^\w[\w@.:/-]*$|^[./][\w./-]*$/.test(text)) return text;
  return platform === 'win32' ? powerShellQuoted(text) : posixQuoted(text);
}

/** The command that approves this run, or one case of it. */
export function approveCommand({ out, baselines }: RunOptions, caseId?: string): string {
  const flag = (name: string, value: string | undefined, usual: string): string[] =>
    value === undefined || value === usual
      ? []
      : [name, shellWord(isAbsolute(value) ? relative('', value) || '.' : value)];
  const filter = caseId === undefined ? [] : [...(caseId.startsWith('-') ? ['--'] : []), shellWord(caseId)];
  return [
    'npx shadowcheck approve',
    ...flag('--out', out, DEFAULT_OUT),
    ...flag('--baselines', baselines, DEFAULT_BASELINES),
    ...filter,
  ].join(' ');
}
