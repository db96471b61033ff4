import type { Span } from '../../renderer/workload/spans.ts';
import { probe } from '../api/device.ts';

const PASSES_PER_SHEET = 64;
const BYTES_PER_PASS = 16;

/** Room for some passes' timestamps, and the buffers that bring them back. */
interface Sheet {
  querySet: GPUQuerySet;
  resolved: GPUBuffer;
  staging: GPUBuffer;
}

/**
 * Times passes with timestamp queries. three begins the main pass before the shadow passes nested in it and submits it
 * after them, so the queries are resolved once, when the whole frame has been submitted, and never waited for.
 */
export class PassTimer {
  private readonly device: GPUDevice;
  private readonly spare: Sheet[] = [];
  private sheets: Sheet[] = [];
  private passes = 0;

  constructor(device: GPUDevice) {
    this.device = device;
  }

  /** What to add to the descriptor of the frame's next pass. */
  next(): GPURenderPassTimestampWrites {
    const slot = this.passes++;
    const first = 2 * (slot % PASSES_PER_SHEET);
    if (first === 0) this.sheets.push(this.spare.pop() ?? this.createSheet());
    const { querySet } = this.sheets[this.sheets.length - 1];
    return { querySet, beginningOfPassWriteIndex: first, endOfPassWriteIndex: first + 1 };
  }

  /** Ends the frame. A pass has no span if the driver wrote no timestamps for it, or reset its counter meanwhile. */
  async read(): Promise<(Span | null)[]> {
    const { device, sheets, passes } = this;
    this.sheets = [];
    this.passes = 0;
    const usedOf = (sheet: number): number => Math.min(PASSES_PER_SHEET, passes - sheet * PASSES_PER_SHEET);
    await probe(device, () => {
      const encoder = device.createCommandEncoder();
      for (const [index, { querySet, resolved, staging }] of sheets.entries()) {
        encoder.resolveQuerySet(querySet, 0, 2 * usedOf(index), resolved, 0);
        encoder.copyBufferToBuffer(resolved, 0, staging, 0, resolved.size);
      }
      device.queue.submit([encoder.finish()]);
      return Promise.all(sheets.map(({ staging }) => staging.mapAsync(GPUMapMode.READ)));
    });
    const stamps = sheets.flatMap(({ staging }, index) => [
      ...new BigUint64Array(staging.getMappedRange(), 0, 2 * usedOf(index)),
    ]);
    for (const { staging } of sheets) staging.unmap();
    this.spare.push(...sheets);
    const origin = stamps.find((stamp) => stamp > 0n) ?? 0n;
    return Array.from({ length: passes }, (_, slot) => {
      const [begin, end] = [stamps[2 * slot], stamps[2 * slot + 1]];
      return begin > 0n && end >= begin ? [Number(begin - origin) / 1e6, Number(end - origin) / 1e6] : null;
    });
  }

  private createSheet(): Sheet {
    const { device } = this;
    const size = PASSES_PER_SHEET * BYTES_PER_PASS;
    const { QUERY_RESOLVE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
    return {
      querySet: device.createQuerySet({ type: 'timestamp', count: 2 * PASSES_PER_SHEET }),
      resolved: device.createBuffer({ size, usage: QUERY_RESOLVE | COPY_SRC }),
      staging: device.createBuffer({ size, usage: COPY_DST | MAP_READ }),
    };
  }
}
