import { intercept } from '../../runtime/intercept.ts';
import { isProbing } from './device.ts';

async function map(
  device: GPUDevice,
  size: number,
  fill: (encoder: GPUCommandEncoder, staging: GPUBuffer) => void,
): Promise<ArrayBuffer> {
  const staging = device.createBuffer({ size, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
  const encoder = device.createCommandEncoder();
  fill(encoder, staging);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(GPUMapMode.READ);
  const bytes = staging.getMappedRange().slice(0);
  staging.destroy();
  return bytes;
}

/** The copy is submitted before this returns, so later frames cannot change the result. Call it inside `probe`. */
export function readBuffer(device: GPUDevice, buffer: GPUBuffer): Promise<ArrayBuffer> {
  return map(device, buffer.size, (encoder, staging) => encoder.copyBufferToBuffer(buffer, 0, staging, 0, buffer.size));
}

/** As `readBuffer`, with the padding that WebGPU puts after each row removed. */
export async function readTexture(device: GPUDevice, texture: GPUTexture, texelBytes: number): Promise<ArrayBuffer> {
  const { width, height } = texture;
  const rowBytes = width * texelBytes;
  const bytesPerRow = Math.ceil(rowBytes / 256) * 256;
  const padded = await map(device, bytesPerRow * height, (encoder, buffer) =>
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]),
  );
  const tight = new Uint8Array(rowBytes * height);
  for (let row = 0; row < height; row++) tight.set(new Uint8Array(padded, row * bytesPerRow, rowBytes), row * rowBytes);
  return tight.buffer;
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
