import type { Budget } from '../model/config/gates.ts';
import type { Quantities } from '../model/result/quantity.ts';

export type Limit = Pick<Budget & { label: 'Gated' }, 'metric' | 'limit'>;

/** What the user's budgets leave for the maps. */
export interface Room {
  mostBytes: number;
  mostSide: number;
}

const BYTES = 'shadow.bytes';
/** These grow with the maps' texels, so a limit on one is a limit on their bytes once both have been measured. */
const OF_TEXELS = /^shadow\.(\w+Bytes|coveredSamples|\w*[fF]ragments)$|^frame\.bytes$/;

export const needsMeasuring = ({ metric }: Limit): boolean => OF_TEXELS.test(metric);

/** @param numbers Of the scene as it ships. */
export function roomUnder(limits: Limit[], numbers: Quantities): Room {
  const measured = (metric: string): number => numbers[metric]?.value || Number.NaN;
  const inBytes = ({ metric, limit }: Limit): number => {
    if (!OF_TEXELS.test(metric)) return metric === BYTES ? limit : Number.NaN;
    const [bytes, value] = [measured(BYTES), measured(metric)];
    return metric === 'frame.bytes' ? bytes + limit - value : (bytes * limit) / value;
  };
  return {
    mostBytes: Math.min(...limits.map(inBytes).filter(Number.isFinite)),
    mostSide: Math.min(...limits.flatMap(({ metric, limit }) => (metric === 'bind.textureSize' ? limit : []))),
  };
}
