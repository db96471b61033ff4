import type { Image } from '../../../model/evidence/image.ts';
import { intercept } from '../../runtime/intercept.ts';
import { PageProblem } from '../../runtime/page-problem.ts';
import { probe } from './device.ts';
import { readTexture } from './readback.ts';

const standIns = new WeakMap<object, GPUTexture>();
const createTexture = globalThis.GPUDevice?.prototype.createTexture;

/** A canvas's texture expires with the task that drew it. This one lasts, and costs no compositing. */
export function drawCanvasesOffscreen(): void {
  intercept(GPUCanvasContext.prototype, 'configure', (original, args, context) => {
    standIns.delete(context.canvas);
    return original(...args);
  });
  intercept(GPUCanvasContext.prototype, 'getCurrentTexture', (original, _, context) => {
    const { canvas } = context;
    const existing = standIns.get(canvas);
    if (existing?.width === canvas.width && existing.height === canvas.height) return existing;
    const configuration = context.getConfiguration();
    if (!configuration) return original();
    const { device, format, viewFormats, usage } = configuration;
    const size = [canvas.width, canvas.height];
    const texture = createTexture.call(device, { size, format, viewFormats, usage: usage | GPUTextureUsage.COPY_SRC });
    standIns.set(canvas, texture);
    return texture;
  });
}

export const canvasTexture = (canvas: object): GPUTexture | undefined => standIns.get(canvas);

declare const Float16Array: Float32ArrayConstructor;

export async function readCanvas(device: GPUDevice, canvas: object): Promise<Image> {
  const texture = standIns.get(canvas);
  if (!texture) throw new PageProblem('blank', 'Nothing was drawn to the canvas.');
  const isFloat = texture.format === 'rgba16float';
  const bytes = await probe(device, () => readTexture(device, texture));
  const data = isFloat
    ? Uint8ClampedArray.from(new Float16Array(bytes), (value) => value * 255)
    : new Uint8Array(bytes);
  if (texture.format === 'bgra8unorm') {
    for (let at = 0; at < data.length; at += 4) {
      const blue = data[at];
      data[at] = data[at + 2];
      data[at + 2] = blue;
    }
  }
  return { width: texture.width, height: texture.height, data: new Uint8Array(data.buffer) };
}
