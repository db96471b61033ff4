import type { Camera, WebGPURenderer } from 'three/webgpu';
import { furtherSubCameras, subCamerasOf } from '../../renderer/split-screen.ts';
import type { Orbit } from '../../stage/orbit.ts';
import type { BuiltScene, SceneContext, SetupLog, Tick } from '../../stage/scene-module.ts';
import { probeHost, type Stage } from '../../stage/stage.ts';
import { setAspect } from '../../three/projection.ts';
import { applyTopology } from '../../topologies/registry.ts';
import type { AppliedTopology, AttachCustom } from '../../topologies/topology.ts';
import { ControlsFinder, orbitOf } from '../app/controls.ts';
import { assertBuiltScene } from './exports.ts';
import { assertDrawable, createRenderer, type RendererOptions } from './renderer.ts';
import { trackLoads } from './track-loads.ts';

export interface SceneSource {
  /** The name of a scene module's file. */
  file?: string;
  rendererOptions?: RendererOptions;
  build(context: SceneContext, log: SetupLog): BuiltScene | Promise<BuiltScene>;
  attachCustom?: AttachCustom;
}

function asScene<Result>(work: () => Result): Result {
  probeHost().drawRandomFrom('scene');
  try {
    return work();
  } finally {
    probeHost().drawRandomFrom('renderer');
  }
}

class ModuleStage implements Stage {
  readonly renderer: WebGPURenderer;
  readonly ownsLoop = false;
  log: SetupLog = { notes: [], numbers: {} };
  orbit?: Orbit;
  recreate?: () => Promise<void>;
  private readonly source: SceneSource;
  private readonly loadsDone: () => Promise<void>;
  private built!: BuiltScene;
  private topology: AppliedTopology = {};

  constructor(renderer: WebGPURenderer, source: SceneSource, loadsDone: () => Promise<void>) {
    this.renderer = renderer;
    this.source = source;
    this.loadsDone = loadsDone;
  }

  get scene(): BuiltScene['scene'] {
    return this.built.scene;
  }

  get camera(): Camera {
    return subCamerasOf(this.built.camera)[0] ?? this.built.camera;
  }

  get cameras(): Record<string, Camera> {
    return { ...furtherSubCameras(this.built.camera), ...this.built.cameras };
  }

  get keepsHistory(): boolean {
    return this.built.render !== undefined;
  }

  async build(): Promise<void> {
    const host = probeHost();
    const { target, topologyPlan: plan } = host.options.plan;
    const { renderer } = this;
    const log: SetupLog = { notes: [], numbers: {} };
    host.drawRandomFrom('scene');
    const finder = new ControlsFinder();
    const built = await this.source.build({ renderer, emit: host.emit }, log);
    await this.loadsDone();
    finder.stop();
    host.drawRandomFrom('renderer');
    assertBuiltScene(built, this.source.file ?? 'The scene');
    assertDrawable(built.scene, renderer);
    this.built = built;
    this.orbit = orbitOf(finder.of(built)) ?? built.orbit;
    this.log = log;
    this.resize(target.width, target.height);
    if (plan.kind !== 'as-authored') {
      // A topology is fitted to the scene as the first frame will find it.
      this.moveCamera({ time: 0, frame: 0 });
      asScene(() => built.update?.({ time: 0, frame: 0 }));
    }
    this.topology = await applyTopology({ renderer, built, plan, log, attachCustom: this.source.attachCustom });
    if (built.dispose) this.recreate = () => this.rebuild();
  }

  moveCamera(tick: Tick): void {
    asScene(() => this.built.moveCamera?.(tick));
  }

  update(tick: Tick, animationFrame: () => void): void {
    animationFrame();
    asScene(() => this.built.update?.(tick));
  }

  draw(tick: Tick, animationFrame: () => void, judged: Camera): void {
    const camera = subCamerasOf(this.built.camera).includes(judged) ? this.built.camera : judged;
    this.update(tick, animationFrame);
    probeHost().asHarnessWork(() => this.topology.beforeRender?.(camera));
    if (this.built.render) this.built.render();
    else this.renderer.render(this.scene, camera);
  }

  resize(width: number, height: number): void {
    this.renderer.setSize(width, height);
    setAspect(this.built.camera, this.scene, width / height);
    if (this.keepsHistory) return;
    for (const camera of Object.values(this.built.cameras ?? {})) setAspect(camera, this.scene, width / height);
  }

  private async rebuild(): Promise<void> {
    this.topology.dispose?.();
    this.built.dispose?.();
    await probeHost().withAnimationFrames(() => this.build());
  }
}

/** The entry point of a scene's bundle. `load` imports the user's code, so that what it throws can be reported. */
export function offerStage(load: () => Promise<SceneSource>): void {
  const host = probeHost();
  host.openStage = () =>
    host.withAnimationFrames(async () => {
      const loadsDone = trackLoads();
      host.drawRandomFrom('scene');
      const source = await load();
      host.drawRandomFrom('renderer');
      const stage = new ModuleStage(await createRenderer(source.rendererOptions), source, loadsDone);
      await stage.build();
      return stage;
    });
}
