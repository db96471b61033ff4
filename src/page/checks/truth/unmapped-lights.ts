import type { Light, RectAreaLight, Scene, SpotLight } from 'three/webgpu';
import type { Triple } from '../../../model/config/plan.ts';
import type { TruthLight } from '../../../model/evidence/truth-sample.ts';
import { dot, length, minus, moved, rotated, unit } from '../../../model/geometry/vector.ts';
import { worldSphereOf } from '../../three/caster-state.ts';
import { castersOf, nameOf, pathOf, placeOf } from '../../three/scene-graph.ts';

/** The irradiance of an environment map of middling brightness. */
const ENVIRONMENT_IRRADIANCE = Math.PI / 2;

const backOf = ({ matrixWorld }: Light): Triple => unit(rotated(matrixWorld.elements, [0, 0, 1]));

/** On a surface that faces the light, whatever stands between them. */
function irradianceAt(light: Light, point: Triple): number {
  const { color, intensity, decay = 0, width, height } = light as Light & Partial<SpotLight & RectAreaLight>;
  const strength = (intensity * (color.r + color.g + color.b)) / 3;
  const offset = minus(placeOf(light), point);
  if (width === undefined || height === undefined) return strength / length(offset) ** decay;
  const area = width * height;
  return (strength * area * Math.max(0, dot(unit(offset), backOf(light)))) / (dot(offset, offset) + area / Math.PI);
}

/** The area lights with `castShadow`, which three gives no map. No shader has a term for them that could be read. */
export function unmappedLightsOf(scene: Scene): TruthLight[] {
  const lights: Light[] = [];
  scene.traverseVisible((object) => 'isLight' in object && lights.push(object as Light));
  const asking = lights.filter((light) => 'isRectAreaLight' in light && light.castShadow && light.intensity > 0);
  const centres = asking.length > 0 ? castersOf(scene).map((mesh) => worldSphereOf(mesh).centre) : [];
  if (centres.length === 0) return [];
  const middle = centres.reduce((sum, centre) => moved(sum, centre, 1 / centres.length), [0, 0, 0]);
  const surroundings = scene.environment ? ENVIRONMENT_IRRADIANCE * (scene.environmentIntensity ?? 1) : 0;
  const sumOf = (some: Light[]): number => some.reduce((sum, light) => sum + irradianceAt(light, middle), 0);
  return asking.map((light) => ({
    name: nameOf(light),
    type: 'spot',
    topology: 'none',
    filter: 'basic',
    position: placeOf(light),
    towardsLight: backOf(light),
    range: 0,
    coneCosine: 0,
    shadowIntensity: 1,
    reversedDepth: false,
    maps: [],
    isOn: true,
    unmappedShare: sumOf(asking) / (sumOf(lights) + surroundings) || 0,
    layersMask: 0,
    box: { left: 0, right: 0, bottom: 0, top: 0, near: 0, far: 0 },
    settings: {
      path: pathOf(light),
      mapSize: [0, 0],
      bias: 0,
      normalBias: 0,
      radius: 0,
      layersMask: 0,
      highPrecision: true,
    },
  }));
}
