import type { HeldSample } from '../../model/evidence/shimmer.ts';
import { describeLight } from '../renderer/describe-light.ts';
import type { RenderCall } from '../renderer/render-calls.ts';
import { builtShadowNode } from '../renderer/shadow-terms.ts';
import type { Aim, Director } from '../stage/director.ts';
import { observeFrame } from '../stage/observe.ts';
import { isShaderDrivenInMaps, signatureOf } from '../three/caster-state.ts';
import { castersOf, shadowLightsOf } from '../three/scene-graph.ts';
import { takes } from './switch.ts';
import { unread } from './unread-maps.ts';

/** All that a frame's maps follow from. Nothing where a node or a shader may have inputs that we cannot see. */
export function mapInputsOf({ scene, renderer, camera }: RenderCall): string | undefined {
  const [lights, casters] = [shadowLightsOf(scene), castersOf(scene)];
  if (casters.some(isShaderDrivenInMaps) || !lights.every((light) => builtShadowNode(light)?.isShadowNode)) return;
  const described = lights.map((light) => describeLight(light, renderer, camera));
  return JSON.stringify([described, casters.map((caster) => [caster.id, signatureOf(caster)])]);
}

const areEqual = (a: Uint32Array, b: Uint32Array): boolean =>
  a.length === b.length && a.every((word, at) => word === b[at]);

/** Most lights and casters take no notice of the camera. Once two readings of a held view agree, the same inputs give the same again. */
export class StillMaps {
  private last?: { sample: HeldSample; inputs?: string };
  private isStill = false;
  private mayBeStill = takes('repeated-readings');

  /** Returns it with the last one's arrays if they are equal, which are then neither sent nor compared again. */
  note(sample: HeldSample, inputs: string | undefined): HeldSample {
    const before = this.last?.sample.surface.layers;
    const isSame =
      before !== undefined && sample.surface.layers.every((layer, at) => before[at] && areEqual(layer, before[at]));
    if (isSame) sample.surface.layers = before;
    this.isStill = isSame && inputs !== undefined && inputs === this.last?.inputs;
    this.last = { sample, inputs };
    return sample;
  }

  /** Runs the frame if it is likely to change nothing, and returns the last reading if it has not. */
  async repeat(director: Director, frame: number, aim: Aim): Promise<HeldSample | undefined> {
    if (!this.isStill || !this.mayBeStill) return;
    const inputs = await unread(director, () => observeFrame(director, frame, aim, async (call) => mapInputsOf(call)));
    this.mayBeStill = inputs === this.last?.inputs;
    return this.mayBeStill ? this.last?.sample : undefined;
  }
}
