import { isLive, terminalLines, terminalText } from './text.ts';

interface Step {
  done: number;
  total: number;
  case: string;
  step: string | null;
  printed?: string;
}

export interface ProgressDisplay {
  update(step: Step): void;
  /** Takes the live line away, before anything else is printed. */
  clear(): void;
}

/** One line that is redrawn in a terminal; in CI and in a pipe, a plain line as each capture ends. */
export function progressDisplay(stream: NodeJS.WriteStream): ProgressDisplay {
  const live = isLive(stream);
  const clear = (): void => {
    if (live) stream.write('\r\x1b[2K');
  };
  function update({ done, total, case: id, step, printed }: Step): void {
    if (printed) {
      clear();
      stream.write(`${terminalText(`The server or build of ${id} printed:`)}\n${terminalLines(printed, '  ')}\n`);
    }
    if (live) {
      const line = terminalText(`[${done}/${total}] ${id}: ${step ?? 'captured'}`);
      clear();
      stream.write(line.slice(0, (stream.columns || 80) - 1));
    } else if (step === null) {
      stream.write(`${terminalText(`[${done}/${total}] captured ${id}`)}\n`);
    }
  }
  return { update, clear };
}
