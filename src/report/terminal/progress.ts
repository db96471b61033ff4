import type { Finding } from '../../model/result/finding.ts';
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

export interface ProgressDisplay {
  update(step: Step): void;
  /** Takes the live line away, before anything else is printed. */
  clear(): void;
}

/** One line that is redrawn in a terminal; in CI and in a pipe, a plain line as each capture ends, and now and then within it. */
export function progressDisplay(stream: NodeJS.WriteStream, live = isLive(stream)): ProgressDisplay {
  let printedAtMs = performance.now();
  const clear = (): void => {
    if (live) stream.write('\r\x1b[2K');
  };
  function update({ done, total, case: id, step, detail, printed, finding }: Step): void {
    if (finding) {
      clear();
      printedAtMs = performance.now();
      stream.write(`${terminalText(`[${done}/${total}] ${id}: found ${finding.rule}: ${finding.message}`)}\n`);
      return;
    }
    if (printed) {
      clear();
      stream.write(`${terminalText(`The server or build of ${id} printed:`)}\n${terminalLines(printed, '  ')}\n`);
    }
    const state = `[${done}/${total}] ${id}: ${step ?? 'captured'}${detail ? ` (${detail})` : ''}`;
    if (live) {
      clear();
      stream.write(terminalText(state).slice(0, (stream.columns || 80) - 1));
    } else if (step === null || performance.now() - printedAtMs >= QUIET_MS) {
      printedAtMs = performance.now();
      stream.write(`${terminalText(step === null ? `[${done}/${total}] captured ${id}` : state)}\n`);
    }
  }
  return { update, clear };
}
