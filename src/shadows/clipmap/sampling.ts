import { float, int, mix, vec3, vec4 } from 'three/tsl';
import { type Camera, type LightShadow, Matrix4, type Node, type NodeBuilder, Vector3 } from 'three/webgpu';
import { depthBinding, rebindOnChange } from '../core/depth-binding.ts';
import { createDepthTarget, type DepthTarget } from '../core/depth-target.ts';
import { createFilter, depthBiasMetres, filterSupportTexels } from '../core/filter.ts';
import { loopOverMaps } from '../core/map-loop.ts';
import { createReceiver, shadowTerm } from '../core/receiver.ts';
import { matrixUniform, vectorUniform } from '../core/uniforms.ts';
import { radiiTexels, type Softness } from './kernel.ts';
import type { ClipmapSettings } from './options.ts';
import { usesArray } from './storage.ts';
import type { ViewCache } from './view-cache.ts';

/** Four vectors; `pack` says what they hold. */
type LevelUniforms = { packed: Node<'mat4'> };

const columnsOf = (matrix: Node<'mat4'>): Node<'vec4'>[] =>
  [0, 1, 2, 3].map((column) => (matrix as unknown as { element(column: number): Node<'vec4'> }).element(column));

/** A level of no extent, which nothing is inside. */
const UNAVAILABLE = [0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0];
const eye = new Vector3();
const wrap = (texel: number, size: number): number => ((texel % size) + size) % size;

/** The receivers' side: uniforms and shader. It reads committed state only, for whichever camera is being drawn. */
export class Sampling {
  private readonly settings: ClipmapSettings;
  private readonly idleTargets: DepthTarget[] = [];
  private readonly bindings: { map: Node; overlay: Node }[];
  private readonly levels: LevelUniforms[];
  private readonly viewOf: (camera: Camera) => ViewCache | undefined;
  private readonly receiver: ReturnType<typeof createReceiver>;
  /** The shadow's normal bias and intensity. */
  private readonly controls: Node<'vec4'>;

  constructor(
    settings: ClipmapSettings,
    shadow: LightShadow,
    viewOf: (camera: Camera) => ViewCache | undefined,
    softness: () => Softness,
  ) {
    this.settings = settings;
    this.viewOf = viewOf;
    this.receiver = createReceiver((camera) => viewOf(camera)?.basis);
    this.controls = vectorUniform(() => [shadow.normalBias, shadow.intensity]);

    const array = usesArray(settings);
    const bind = (slot: number, kind: 'maps' | 'overlays'): Node => {
      const idle = createDepthTarget('ClipmapShadowIdle', 1, array ? 2 : 1);
      this.idleTargets.push(idle);
      return depthBinding(idle.depthTexture, (camera) => viewOf(camera)?.storage[kind][slot]?.depthTexture);
    };
    this.bindings = Array.from({ length: array ? 1 : settings.levels }, (_, slot) => ({
      map: bind(slot, 'maps'),
      overlay: bind(slot, 'overlays'),
    }));

    this.levels = Array.from({ length: settings.levels }, (_, index) => {
      const values = new Matrix4();
      const packed = matrixUniform((camera) => {
        const view = viewOf(camera);
        return values.fromArray(view ? pack(view, index, camera, softness()) : UNAVAILABLE);
      });
      return { packed };
    });
  }

  /** The material's shadow term. Call inside `Fn`. */
  term(builder: NodeBuilder): Node {
    const { fade } = this.settings;
    const array = usesArray(this.settings);
    const filter = createFilter({ array, reversed: builder.renderer.reversedDepthBuffer });
    const { positionLight, normalLight, viewDepth } = this.receiver(builder);
    const lookup = positionLight.add(normalLight.mul(this.controls.x)).toVar();
    // Finest first, each level takes a share of what is left: all of it, a part in its fade, none where it is invalid.
    const unclaimed = float(1).toVar();
    const shade = float(0).toVar();
    const fadingRadiusMetres = float(0).toVar();

    const sample = ({ packed }: LevelUniforms, layer: Node<'int'>, slot = 0): void => {
      const [origin, extent, scales, radii] = columnsOf(packed);
      const [reachMetres, supportTexels] = [origin.w, radii.z];
      const fadedOut = viewDepth
        .sub(reachMetres.mul(1 - fade))
        .div(reachMetres.mul(fade).max(1e-6))
        .saturate()
        .toVar();
      const position = lookup
        .mul(vec3(scales.x, scales.x, scales.y))
        .add(origin.xyz)
        .toVar();
      const clearance = position.xy.min(extent.xy.sub(position.xy));
      const inside = clearance.x.min(clearance.y).greaterThan(supportTexels);
      const share = unclaimed.mul(fadedOut.oneMinus()).mul(float(inside)).toVar();
      const matching = fadingRadiusMetres.mul(scales.x).min(radii.x);
      const radius = mix(mix(radii.x, radii.y, fadedOut), matching, float(unclaimed.lessThan(1))).toVar();
      const lit = filter({
        ...this.bindings[slot],
        layer,
        position: vec3(position.xy.clamp(0, extent.xy), position.z),
        normal: normalLight,
        corner: extent.zw,
        kernel: vec4(radius, scales.y.div(scales.x), scales.z, scales.w),
      });
      shade.addAssign(share.mul(lit.oneMinus()));
      fadingRadiusMetres.assign(mix(fadingRadiusMetres, radius.div(scales.x), float(share.greaterThan(0))));
      unclaimed.subAssign(share);
    };
    if (array) loopOverMaps(this.levels, ({ packed }) => viewDepth.lessThan(columnsOf(packed)[0].w), unclaimed, sample);
    else for (const [index, level] of this.levels.entries()) sample(level, int(0), index);
    return shadowTerm(builder, shade.oneMinus(), this.controls.y);
  }

  /** Call from the node's `setup`. */
  watch(builder: NodeBuilder): void {
    rebindOnChange(builder, (camera) => {
      const storage = this.viewOf(camera)?.storage;
      return storage?.overlays[0] ?? storage;
    });
  }

  dispose(): void {
    for (const { depthTexture } of this.idleTargets) depthTexture.dispose();
  }
}

/** Positions are relative to the camera and the committed corner, and subtracted here, in float64. */
function pack(view: ViewCache, index: number, camera: Camera, softness: Softness): number[] {
  const level = view.levels[index];
  const { committed, texelMetres, depth } = level;
  if (!committed) return UNAVAILABLE;
  view.basis.toLight(eye.setFromMatrixPosition(camera.matrixWorld), eye);
  const { x0, y0, x1, y1 } = committed;
  const { size } = view.storage;
  const spanMetres = depth.far - depth.near;
  const bias = depthBiasMetres(texelMetres, spanMetres) / spanMetres;
  const [radius, fadedRadius] = radiiTexels(view, level, softness);
  return [
    ...[eye.x / texelMetres - x0, eye.y / texelMetres - y0, (eye.z - depth.near) / spanMetres, level.reachMetres],
    ...[x1 - x0, y1 - y0, wrap(x0, size), wrap(y0, size)],
    ...[1 / texelMetres, 1 / spanMetres, bias, level.committedOverlay ? 1 : 0],
    ...[radius, fadedRadius, filterSupportTexels(Math.max(radius, fadedRadius)), 0],
  ];
}
