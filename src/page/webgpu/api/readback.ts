import { bytesPerTexel } from '../../renderer/texel-bytes.ts';
import { awaitGpu } from '../../runtime/heartbeat.ts';
import { intercept } from '../../runtime/intercept.ts';
import { isProbing, perDevice } from './device.ts';

/** Larger ones are seldom asked for twice. */
const MOST_KEPT_BYTES = 2 ** 26;
const MOST_KEPT_OF_A_SIZE = 4;

/** Staging buffers by their size, a power of two. A new one costs three processes fresh memory. */
const idleBuffersOf = perDevice((): Record<number, GPUBuffer[]> => ({}));

/** Has `fill` copy `rows` rows, each `stride` bytes after the last, and returns the first `rowBytes` of each. */
async function readRows(
  device: GPUDevice,
  { rows, rowBytes, stride }: Record<'rows' | 'rowBytes' | 'stride', number>,
  fill: (encoder: GPUCommandEncoder, staging: GPUBuffer) => void,
): Promise<ArrayBuffer> {
  const needed = rows * stride;
  const size = needed > MOST_KEPT_BYTES ? needed : 2 ** Math.ceil(Math.log2(needed || 4));
  const idle = idleBuffersOf(device);
  const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
  const staging = idle[size]?.pop() ?? device.createBuffer({ size, usage });
  const encoder = device.createCommandEncoder();
  fill(encoder, staging);
  device.queue.submit([encoder.finish()]);
  await awaitGpu(staging.mapAsync(GPUMapMode.READ, 0, needed));
  const padded = new Uint8Array(staging.getMappedRange(0, needed));
  const tight = new Uint8Array(rows * rowBytes);
  for (let row = 0; row < rows; row++)
    tight.set(padded.subarray(row * stride, row * stride + rowBytes), row * rowBytes);
  staging.unmap();
  if (size > MOST_KEPT_BYTES || idle[size]?.length >= MOST_KEPT_OF_A_SIZE) staging.destroy();
  else idle[size] = [...(idle[size] ?? []), staging];
  return tight.buffer;
}

/** The copy is submitted before this returns, so later frames cannot change the result. Call it inside `probe`. */
export function readBuffer(device: GPUDevice, buffer: GPUBuffer): Promise<ArrayBuffer> {
  const { size } = buffer;
  return readRows(device, { rows: 1, rowBytes: size, stride: size }, (encoder, staging) =>
    encoder.copyBufferToBuffer(buffer, 0, staging, 0, size),
  );
}

/** As `readBuffer`, with the padding that WebGPU puts after each row removed. */
export function readTexture(device: GPUDevice, texture: GPUTexture): Promise<ArrayBuffer> {
  const { width, height, format } = texture;
  const rowBytes = width * bytesPerTexel(format);
  const stride = Math.ceil(rowBytes / 256) * 256;
  return readRows(device, { rows: height, rowBytes, stride }, (encoder, buffer) =>
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: stride }, [width, height]),
  );
}

/** The results of queries, such as the timestamps of three's Inspector, are no data that a frame waits for. */
export function watchReadback(listener: (bytes: number) => void): void {
  const queryResults = new WeakSet<object>();
  intercept(GPUCommandEncoder.prototype, 'copyBufferToBuffer', (original, args) => {
    if (args[0].usage & GPUBufferUsage.QUERY_RESOLVE)
      for (const buffer of args) if (buffer instanceof GPUBuffer) queryResults.add(buffer);
    return original(...args);
  });
  intercept(GPUBuffer.prototype, 'mapAsync', (original, args, buffer) => {
    if (!isProbing() && args[0] & GPUMapMode.READ && !queryResults.has(buffer)) listener(buffer.size);
    return original(...args);
  });
}
