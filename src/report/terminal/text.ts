import picocolors from 'picocolors';
import type { Verdict } from '../../model/result/finding.ts';

const inTerminal = (stream: NodeJS.WriteStream): boolean => stream.isTTY === true && process.env.TERM !== 'dumb';

/** Whether a stream can show a line that is redrawn. */
export const isLive = (stream: NodeJS.WriteStream): boolean => inTerminal(stream) && !process.env.CI;

const forced = !['', '0', 'false'].includes(process.env.FORCE_COLOR ?? '');
export const colours = picocolors.createColors(!process.env.NO_COLOR && (forced || inTerminal(process.stdout)));

const CONTROLS = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Text on one line that neither a terminal nor a CI runner takes for a command. */
export const terminalText = (text: string): string =>
  text
    .replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .replace(/^(\s*)::/, '$1:\\:')
    .replace(/##(?=\w*\[)/g, '#\\#');

/** The same for a message that may have several lines. */
export const terminalLines = (text: string, indent = ''): string =>
  text
    .split(/\r?\n/)
    .map((line) => indent + terminalText(line.replaceAll('\t', '  ')))
    .join('\n');

const VERDICT_COLOURS: Record<Verdict, (text: string) => string> = {
  pass: colours.green,
  warn: colours.yellow,
  fail: colours.red,
  inconclusive: colours.magenta,
  skipped: colours.dim,
};

export const verdictText = (verdict: Verdict, text: string = verdict): string => VERDICT_COLOURS[verdict](text);

/** Aligned columns. The last is not padded, so it may be long. */
export function terminalTable(header: string[], rows: string[][]): string {
  const cells = [header, ...rows].map((row) => row.map(terminalText));
  const widths = header.map((_, column) => cells.reduce((widest, row) => Math.max(widest, row[column].length), 0));
  const [title, ...lines] = cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]))
      .join('  ')
      .trimEnd(),
  );
  return [colours.bold(title), ...lines].join('\n');
}
