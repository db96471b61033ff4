import type { ArrayCamera, Camera } from 'three/webgpu';
import type { Pass, Rectangle } from './passes.ts';
import type { RenderCall } from './render-calls.ts';

/** Each is a view to check, and a wall of many would multiply the run. */
const MAX_VIEWS = 4;

/** The cameras between which an `ArrayCamera` splits the screen. None for any other camera. */
export const subCamerasOf = (camera: Camera): Camera[] => (camera as Partial<ArrayCamera>).cameras ?? [];

/** The sub-cameras after the first, as named views. */
export function furtherSubCameras(camera: Camera): Record<string, Camera> {
  const further = subCamerasOf(camera).slice(1, MAX_VIEWS);
  return Object.fromEntries(further.map((each, index) => [each.name || `camera-${index + 2}`, each]));
}

/** If `camera` is one of those that the call split the screen between, its part as though it were a call by itself. */
export function partSeenBy(camera: Camera, call: RenderCall): RenderCall {
  if (!subCamerasOf(call.camera).includes(camera)) return call;
  const isDrawnThrough = ({ commands }: Pass): boolean => commands.some(({ owner }) => owner?.subCamera === camera);
  if (call.passes.some(isDrawnThrough))
    return { ...call, camera, arrayCamera: call.camera, passes: call.passes.filter(isDrawnThrough) };
  const own = camera.viewport?.toArray().map((value) => Math.floor(value * call.renderer.getPixelRatio()));
  const passes = call.passes.map((pass) => {
    const viewport = (own as Rectangle | undefined) ?? pass.viewport;
    const commands = pass.commands.filter((command) => String(command.viewport) === String(viewport));
    return Object.assign(Object.create(pass), { viewport, commands });
  });
  return { ...call, camera, arrayCamera: call.camera, passes };
}
