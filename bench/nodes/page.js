import { REVISION } from 'three/webgpu';

export { meanDraws, receiverMs } from './costs.js';
export { error } from './error.js';

export async function environment() {
  const { info } = await navigator.gpu.requestAdapter();
  return { description: info.description || info.architecture, three: REVISION };
}
