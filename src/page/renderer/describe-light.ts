import type { Camera, LightShadow, PerspectiveCamera, SpotLight, Vector2, WebGPURenderer } from 'three/webgpu';
import type { Triple } from '../../model/config/plan.ts';
import { FIRST_REVISION_WITH_CUBE_MAPS } from '../../model/config/renderers.ts';
import { type LightFacts, type MapFacts, metresPerDepth } from '../../model/geometry/light-facts.ts';
import { minus, moved, unit } from '../../model/geometry/vector.ts';
import type { ShadowDescription } from '../../shadows/description.ts';
import { timeline } from '../runtime/records.ts';
import { asCsm, type ShadowLight, threeRevision } from '../three/internals.ts';
import { csmSplitsOf, sunCamerasOf, sunRangesOf } from '../three/private-names.ts';
import { lightNameOf, placeOf } from '../three/scene-graph.ts';
import { numbersOf } from '../three/shadow-numbers.ts';
import { type DrawnMap, drawnMapsOf } from './drawn-maps.ts';
import { probeOf } from './probe.ts';
import { builtShadowNode } from './shadow-terms.ts';

/** What stands in for a shadow node under `WebGLRenderer`. */
export interface ChunkShadow {
  isShadowNode?: boolean;
  filter?: { name: LightFacts['filter']; reachTexels?(radius: number): number };
  /** Of the `CSM` addon: each cascade's share of `metres` of view depth. */
  cascades?: { splits: Vector2[]; metres: number; fade: boolean };
}

/** The fields by which the stock nodes are told apart; their class names do not survive minifying. */
interface KnownNode extends ChunkShadow {
  describeShadow?(camera: Camera): ShadowDescription;
  lights?: ShadowLight[];
  tiles?: unknown[];
}

type KnownShadow = LightShadow & {
  camera: { near: number; far: number };
  biasNode?: unknown;
  filterNode?: unknown;
};
type Layout = Pick<LightFacts, 'topology' | 'maps' | 'distanceMetres'>;

const FILTERS = ['basic', 'pcf', 'pcf-soft', 'vsm'] as const;
const BILINEAR_TEXELS = Math.SQRT2;

function supportTexels(filter: LightFacts['filter'], radius: number): number {
  if (filter === 'basic') return BILINEAR_TEXELS / 2;
  if (filter === 'pcf-soft') return 2 * BILINEAR_TEXELS;
  if (filter === 'vsm') return (radius + 1) * BILINEAR_TEXELS;
  // A filter of the user's own is given the reach of a 7 x 7 kernel, scaled by its radius.
  return (filter === 'custom' ? 3 * BILINEAR_TEXELS * Math.max(1, radius) : radius) + BILINEAR_TEXELS;
}

function filterOf(shadow: KnownShadow, light: ShadowLight, renderer: WebGPURenderer): LightFacts['filter'] {
  if (shadow.filterNode) return 'custom';
  const filter = (builtShadowNode(light) as KnownNode | undefined)?.filter?.name ?? FILTERS[renderer.shadowMap.type];
  const hasOnlyPcf = 'isPointLight' in light || (sunRangesOf(shadow) && filter === 'vsm');
  return hasOnlyPcf && filter !== 'basic' ? 'pcf' : filter;
}

function observedLayout(light: ShadowLight, node: KnownNode, renderer: WebGPURenderer): Layout {
  const source = light.shadow as KnownShadow;
  const hasLinearDepth = 'isPointLight' in light && threeRevision() < FIRST_REVISION_WITH_CUBE_MAPS;
  const facts = (drawn: DrawnMap, name: string): MapFacts => {
    const child = node.lights?.find(({ shadow }) => shadow.camera === drawn.camera)?.shadow;
    const shadow = (child ?? drawn.shadow ?? source) as KnownShadow;
    const { near, far, isPerspectiveCamera } = drawn.camera as PerspectiveCamera;
    const { radius, bias, normalBias } = numbersOf(shadow);
    // A point light's filter turns the lookup by an angle, which spans more texels towards a face's corner.
    return {
      name,
      worldToClip: drawn.worldToClip,
      width: Number(drawn.width),
      height: Number(drawn.height),
      supportTexels:
        node.filter?.reachTexels?.(radius) ??
        supportTexels(filterOf(shadow, light, renderer), radius * ('isPointLight' in light ? 1.5 : 1)),
      depthBias: shadow.biasNode ? null : -bias,
      logDepthRange: renderer.logarithmicDepthBuffer && isPerspectiveCamera ? Math.log(far / near) : undefined,
      normalBiasMetres: normalBias,
      linearDepthMetres: hasLinearDepth ? source.camera.far - source.camera.near : undefined,
      ageFrames: timeline.serial - drawn.serial,
    };
  };
  const drawn = drawnMapsOf(light);
  const cascades = (cameras: Camera[], rangeOf: (index: number) => Partial<MapFacts>): MapFacts[] =>
    cameras.flatMap((camera, index) => {
      const map = drawn.findLast((each) => each.camera === camera);
      return map ? { ...facts(map, `cascade ${index + 1}`), ...rangeOf(index) } : [];
    });

  if (node.cascades?.splits && node.lights) {
    const { splits, metres, fade } = node.cascades;
    const maps = cascades(
      node.lights.map(({ shadow }) => shadow.camera),
      (index) => ({
        viewDepthMetres: [splits[index].x * metres, splits[index].y * metres],
        fade: fade ? 0.25 * splits[index].y : 0,
      }),
    );
    return { topology: 'csm', maps, distanceMetres: fade ? metres * 0.875 : metres };
  }
  const csm = asCsm(node);
  if (csm) {
    const { camera: fitted, maxFar, fade } = csm;
    const splits = csmSplitsOf(csm);
    const far = Math.min(maxFar, fitted.far);
    const depthOf = (share: number): number => fitted.near + share * (far - fitted.near);
    const maps = cascades(
      csm.lights.map(({ shadow }) => shadow.camera),
      (index) => ({
        viewDepthMetres: [depthOf(splits[index].x), depthOf(splits[index].y)],
        fade: fade ? 0.25 * splits[index].y : 0,
      }),
    );
    return { topology: 'csm', maps, distanceMetres: fade ? far * 0.875 : far };
  }
  const [ranges, cameras] = [sunRangesOf(source), sunCamerasOf(source)];
  if (ranges && cameras) {
    const maps = cascades(cameras, (index) => ({
      viewDepthMetres: [index === 0 ? -Number.MAX_VALUE : ranges[index - 1].z, ranges[index].z],
      fade: 1 - ranges[index].z / ranges[index].y,
    }));
    return { topology: 'sun', maps, distanceMetres: ranges[ranges.length - 1].z };
  }
  const noun = node.tiles ? 'tile' : 'isPointLight' in light ? 'face' : 'map';
  const maps = drawn.map((map, index) => facts(map, drawn.length > 1 ? `${noun} ${index + 1}` : noun));
  return { topology: node.tiles ? 'tile' : node.isShadowNode ? 'single' : 'custom', maps };
}

function claimedLayout(
  { kind, distanceMetres, maps }: ShadowDescription,
  inFront: Triple,
  towardsLight: Triple,
): Layout {
  return {
    topology: kind,
    distanceMetres,
    maps: maps.map(({ depthBiasMetres, ...rest }) => {
      const map = { ...rest, depthBias: 0 };
      const isOrthographic = [3, 7, 11].every((index) => map.worldToClip[index] === 0);
      return {
        ...map,
        depthBias: isOrthographic ? depthBiasMetres / metresPerDepth(map, inFront, towardsLight) : null,
      };
    }),
  };
}

/** A light and its maps as they stand now, for `camera`. `watchDrawnMaps` must have been on since the first frame. */
export function describeLight(light: ShadowLight, renderer: WebGPURenderer, camera: Camera): LightFacts {
  const spot = light as Partial<SpotLight>;
  const position = placeOf(light);
  const type = spot.isSpotLight ? 'spot' : 'isPointLight' in light ? 'point' : 'directional';
  const towardsLight: Triple =
    type === 'point' ? [0, 1, 0] : unit(minus(position, light.target ? placeOf(light.target) : [0, 0, 0]));
  const node = (builtShadowNode(light) ?? {}) as KnownNode;
  const layout = node.describeShadow
    ? claimedLayout(node.describeShadow(camera), moved(position, towardsLight, -1), towardsLight)
    : observedLayout(light, node, renderer);
  return {
    name: lightNameOf(light),
    type,
    filter: node.describeShadow ? 'custom' : filterOf(light.shadow as KnownShadow, light, renderer),
    position,
    towardsLight,
    range: Number(spot.distance ?? 0),
    coneCosine: spot.angle && !('iesMap' in light || 'aspect' in light) ? Math.cos(spot.angle) : undefined,
    shadowIntensity: numbersOf(light.shadow).intensity,
    reversedDepth: probeOf(renderer).isDepthReversed,
    ...layout,
  };
}
