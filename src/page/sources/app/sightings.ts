import type { Camera, Scene, WebGPURenderer } from 'three/webgpu';
import { contactShadowsOf } from '../../renderer/contact-shadows.ts';
import { drawsWorld, type RenderCall } from '../../renderer/render-calls.ts';
import { timeline } from '../../runtime/records.ts';
import { ownNameOf, shadowLightsOf } from '../../three/scene-graph.ts';
import { type OuterCall, outerCallEnded } from './outer-calls.ts';

/** A scene as the app draws it through one camera. */
export interface Sighting {
  renderer: WebGPURenderer;
  scene: Scene;
  camera: Camera;
  /** Its area on the page in CSS pixels; an estimate where it goes through a render target. */
  prominence: number;
  isPostProcessed: boolean;
  /** The frame in which it was last drawn. */
  serial: number;
  drawnBy: OuterCall;
}

/** A view that post-processing brings to the screen yields to one that is drawn there, but not to an inset. */
const POST_PROCESSED_SHARE = 0.6;
const OFF_SCREEN_SHARE = 1e-3;
const SAME_ASPECT = 0.02;
/** Frames for which a view outlasts a newer one, since an app may draw its views in turns. */
const RECENT_FRAMES = 2;

function prominenceOf({ renderer, target, passes }: RenderCall): number {
  const canvas = renderer.domElement;
  const area = Math.max(1, canvas.clientWidth * canvas.clientHeight);
  const [, , width = 0, height = 1] = passes[0]?.viewport ?? [];
  if (!target) return (area * width * height) / (canvas.width * canvas.height);
  const fitsCanvas = Math.abs((width * canvas.height) / (height * canvas.width) - 1) < SAME_ASPECT;
  return area * (fitsCanvas ? POST_PROCESSED_SHARE : OFF_SCREEN_SHARE);
}

/** Full-screen quads are no scenes, and cube probes and environment maps no views of one. */
export const isView = (call: RenderCall): boolean =>
  drawsWorld(call) && call.camera.parent?.type !== 'CubeCamera' && !/^PMREM/.test(call.target?.texture?.name ?? '');

/** The views that an app draws while it loads. */
export class Sightings {
  /** In the order in which they were first drawn. */
  readonly all: Sighting[] = [];
  readonly stop: () => void;

  constructor() {
    this.stop = outerCallEnded.listen((outer) => {
      for (const call of outer.pictures) if (isView(call)) this.see(call, outer);
    });
  }

  /** Those still being drawn, the likeliest main view first. An app that draws on demand keeps its last ones. */
  get current(): Sighting[] {
    const isLit = ({ scene }: Sighting): number =>
      Number(shadowLightsOf(scene).length + contactShadowsOf(scene).length > 0);
    const isReplaced = (old: Sighting): boolean =>
      this.all.some(
        ({ renderer, serial, prominence }) =>
          renderer.domElement === old.renderer.domElement &&
          serial > old.serial + RECENT_FRAMES &&
          prominence >= old.prominence * POST_PROCESSED_SHARE,
      );
    return this.all
      .filter((sighting) => !isReplaced(sighting))
      .sort((a, b) => isLit(b) - isLit(a) || b.prominence - a.prominence || b.serial - a.serial);
  }

  /** Drops the views of a canvas that has left the page, or is hidden, and gets no more frames. */
  forgetHidden(): void {
    const isGone = ({ renderer, serial }: Sighting): boolean =>
      renderer.domElement.clientWidth === 0 && timeline.serial > serial + RECENT_FRAMES;
    this.all.splice(0, this.all.length, ...this.all.filter((sighting) => !isGone(sighting)));
  }

  /** Its name; else its place among the scenes or the cameras, such as `#2`. */
  label(sighting: Sighting, part: 'scene' | 'camera'): string {
    const parts = [...new Set(this.all.map((each) => each[part]))];
    return ownNameOf(sighting[part]) || `#${parts.indexOf(sighting[part]) + 1}`;
  }

  private see(call: RenderCall, drawnBy: OuterCall): void {
    const { renderer, scene, camera, target } = call;
    const seen = { prominence: prominenceOf(call), isPostProcessed: target !== null, serial: timeline.serial, drawnBy };
    const known = this.all.find((each) => each.renderer === renderer && each.scene === scene && each.camera === camera);
    if (!known) this.all.push({ renderer, scene, camera, ...seen });
    else if (known.serial < seen.serial || known.prominence <= seen.prominence) Object.assign(known, seen);
  }
}
