import { type Light, type Mesh, PCFShadowMap, type Scene, WebGPURenderer } from 'three/webgpu';
import { PageProblem } from '../../runtime/page-problem.ts';
import { probeHost } from '../../stage/stage.ts';
import { nameOf } from '../../three/scene-graph.ts';

export type RendererOptions = ConstructorParameters<typeof WebGPURenderer>[0];

const DOCTOR = 'Run `shadowcheck doctor`.';

/** For the renderer `webgl`, the bundler puts `WebGLRenderer` in the place of `WebGPURenderer`. It needs no `init`. */
async function start(options: RendererOptions): Promise<WebGPURenderer> {
  const renderer = new WebGPURenderer(options);
  await renderer.init?.();
  return renderer;
}

/** The renderer that the plan asks for, followed by a probe and on the page. */
export async function createRenderer(options: RendererOptions): Promise<WebGPURenderer> {
  const host = probeHost();
  const { target, topologyPlan, adapter, renderer: asked } = host.options.plan;
  const kind = asked ?? (options?.forceWebGL ? 'webgl-fallback' : 'webgpu');
  const reversedDepthBuffer = topologyPlan.reversedDepth ?? options?.reversedDepthBuffer;
  const noAdapter = `the browser offers no ${adapter} WebGPU adapter.`;
  const renderer = await start({ ...options, reversedDepthBuffer, forceWebGL: kind === 'webgl-fallback' }).catch(
    async (error: Error) => {
      // With no adapter three tries WebGL, and its error is about that.
      const cause = kind !== 'webgpu' || (await navigator.gpu?.requestAdapter()) ? error.message : noAdapter;
      throw new PageProblem('no-webgpu', `The renderer did not start: ${cause}`, DOCTOR);
    },
  );
  host.adopt(renderer);
  const probe = host.probeOf(renderer);
  if (probe.kind !== kind) {
    const hint = `${DOCTOR} To check that back end, use \`--renderer webgl-fallback\`.`;
    throw new PageProblem('no-webgpu', 'three fell back to its WebGL 2 back end.', hint);
  }
  if (reversedDepthBuffer && !probe.isDepthReversed)
    throw new PageProblem(
      'unsupported',
      'This renderer cannot reverse depth on this revision of three and this device.',
    );
  renderer.setPixelRatio(target.dpr);
  renderer.setSize(target.width, target.height);
  renderer.shadowMap.enabled = true;
  renderer.shadowMap.type = PCFShadowMap;
  document.body.append(renderer.domElement);
  return renderer;
}

const nodeSlotOf = (owner: object | null | undefined): string | undefined =>
  Object.entries(owner ?? {}).find(([key, value]) => value && (key.endsWith('Node') || key === 'isNodeMaterial'))?.[0];

/** `WebGLRenderer` ignores nodes, so its picture of a scene that has them would be of another scene. */
export function assertDrawable(scene: Scene, renderer: WebGPURenderer): void {
  if (probeHost().probeOf(renderer).kind !== 'webgl') return;
  scene.traverse((object) => {
    const { material, shadow } = object as Partial<Mesh & Light & { shadow: object }>;
    const slot = [object === scene ? scene : shadow, material].flat().map(nodeSlotOf).find(Boolean);
    if (!slot) return;
    const what = slot === 'isNodeMaterial' ? 'a node material' : `a \`${slot}\``;
    const hint = 'Set nodes only where `renderer.isWebGPURenderer`, and use `onBeforeCompile` elsewhere.';
    throw new PageProblem('unsupported', `${nameOf(object)} has ${what}, which WebGLRenderer cannot draw.`, hint);
  });
}
