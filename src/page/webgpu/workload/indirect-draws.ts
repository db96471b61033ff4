import type { GpuPass } from '../api/passes.ts';

const ARGUMENT_BYTES = 8;

/**
 * Copies the sizes of a closed pass's indirect draws, before a later culling pass can overwrite them. The function
 * that it returns waits for the copies, adds them to the pass's counts, and gives the number that could not be read.
 */
export function copyIndirectDraws(device: GPUDevice, pass: GpuPass): () => Promise<number> {
  const readable = pass.indirect.filter(({ buffer }) => buffer.usage & GPUBufferUsage.COPY_SRC);
  const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
  const staging = device.createBuffer({ size: readable.length * ARGUMENT_BYTES, usage });
  for (const [index, { buffer, offset }] of readable.entries()) {
    pass.commandEncoder.copyBufferToBuffer(buffer, offset, staging, index * ARGUMENT_BYTES, ARGUMENT_BYTES);
  }
  return async () => {
    await staging.mapAsync(GPUMapMode.READ);
    const words = new Uint32Array(staging.getMappedRange());
    for (const [index, { pipeline }] of readable.entries()) {
      pass.addVertices(pipeline, words[2 * index], words[2 * index + 1]);
    }
    staging.destroy();
    return pass.indirect.length - readable.length;
  };
}
