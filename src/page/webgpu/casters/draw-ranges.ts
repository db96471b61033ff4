import { type DrawRange, indexedReach, plainReach, type Reach } from '../../renderer/caster-geometry.ts';
import { probe } from '../api/device.ts';
import type { GpuCommand } from '../api/draws.ts';
import { readBuffer } from '../api/readback.ts';

/** Indices and indirect arguments are read from the GPU, since a compute pass may have written them. */
export async function readDrawRanges(device: GPUDevice, commands: GpuCommand[]): Promise<DrawRange[]> {
  const buffers = new Set<GPUBuffer>();
  for (const { method, args, indexBuffer } of commands) {
    if (method.endsWith('Indirect')) buffers.add(args[0] as GPUBuffer);
    if (method.includes('Indexed') && indexBuffer) buffers.add(indexBuffer[0]);
  }
  const contents = await probe(device, () => Promise.all([...buffers].map((buffer) => readBuffer(device, buffer))));
  const loaded = new Map(
    [...buffers].map((buffer, index) => [buffer, { bytes: contents[index], reaches: new Map<string, Reach>() }]),
  );

  return commands.map(({ method, args, indexBuffer }) => {
    const isIndexed = method.includes('Indexed');
    const indirect = loaded.get(args[0] as GPUBuffer);
    const words = indirect
      ? [...new Int32Array(indirect.bytes, args[1] as number, isIndexed ? 5 : 4)]
      : (args as number[]);
    const [count, instanceCount = 1, first = 0, fourth = 0, fifth = 0] = words;
    const source = isIndexed && indexBuffer ? loaded.get(indexBuffer[0]) : undefined;
    if (!source || !indexBuffer) return { ...plainReach(first, count), firstInstance: fourth, instanceCount };
    const [, format, offset = 0] = indexBuffer;
    const key = [offset, first, count, fourth].join();
    const Indices = format === 'uint16' ? Uint16Array : Uint32Array;
    const reach =
      source.reaches.get(key) ?? indexedReach(new Indices(source.bytes, offset).subarray(first, first + count), fourth);
    source.reaches.set(key, reach);
    return { ...reach, firstInstance: fifth, instanceCount };
  });
}
