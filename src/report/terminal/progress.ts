import type { Finding } from '../../model/result/finding.ts';
import { faultName } from '../excuses.ts';
import { isLive, terminalLines, terminalText } from './text.ts';

interface Step {
  done: number;
  total: number;
  case: string;
  step: string | null;
  detail?: string;
  printed?: string;
  finding?: Finding;
}

/** The longest silence of a log while a capture goes on. */
const QUIET_MS = 5000;
const MOST_FOUND = 5;

export interface ProgressDisplay {
  update(step: Step): void;
  /** Takes the live line away, before anything else is printed. */
  clear(): void;
}

/** One line that is redrawn in a terminal; in CI and in a pipe, a plain line as each capture ends, and now and then within it. */
export function progressDisplay(stream: NodeJS.WriteStream, live = isLive(stream)): ProgressDisplay {
  let printedAtMs = performance.now();
  /** In a terminal, the lines above the live one that tell of faults. The result tells them in full, so they go with it. */
  let found: string[] = [];
  const erase = (): void => {
    if (live) stream.write(`\r${found.length > 0 ? `\x1b[${found.length}A` : ''}\x1b[J`);
  };
  const clear = (): void => {
    erase();
    found = [];
  };
  const fitted = (text: string): string => terminalText(text).slice(0, (stream.columns || 80) - 1);
  function update({ done, total, case: id, step, detail, printed, finding }: Step): void {
    const count = `[${done}/${total}]`;
    if (finding && !live) {
      printedAtMs = performance.now();
      stream.write(`${terminalText(`${count} ${id}: found ${faultName(finding)}`)}\n`);
      return;
    }
    if (printed) {
      clear();
      stream.write(`${terminalText(`The server or build of ${id} printed:`)}\n${terminalLines(printed, '  ')}\n`);
    }
    const state = `${count} ${id}: ${step ?? 'captured'}${detail ? ` (${detail})` : ''}`;
    if (live) {
      erase();
      if (finding) found = [...found, `Found: ${finding.message.split('\n')[0]}`].slice(-MOST_FOUND);
      // Wide characters must not wrap, or the lines could not be counted.
      stream.write(`\x1b[?7l${[...found, state].map(fitted).join('\n')}\x1b[?7h`);
    } else if (step === null || performance.now() - printedAtMs >= QUIET_MS) {
      printedAtMs = performance.now();
      stream.write(`${terminalText(step === null ? `${count} captured ${id}` : state)}\n`);
    }
  }
  return { update, clear };
}
