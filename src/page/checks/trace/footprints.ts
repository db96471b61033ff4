import type { Scene } from 'three/webgpu';
import type { Triple } from '../../../model/config/plan.ts';
import type { MapFootprint } from '../../../model/evidence/trace.ts';
import { type LightFacts, type MapFacts, metresPerDepth } from '../../../model/geometry/light-facts.ts';
import { length, minus, moved, unit } from '../../../model/geometry/vector.ts';
import { describeLight } from '../../renderer/describe-light.ts';
import type { Director } from '../../stage/director.ts';
import { castersOf, shadowLightsOf } from '../../three/scene-graph.ts';

/** A spot or point light's texels widen with distance, so they are given where its casters typically are. */
function medianCasterDistance({ position }: LightFacts, scene: Scene): number {
  const distances = castersOf(scene).map(({ matrixWorld }) =>
    length(minus(matrixWorld.elements.slice(12, 15) as Triple, position)),
  );
  return distances.sort((a, b) => a - b)[Math.floor(distances.length / 2)] || 1;
}

function footprintOf(map: MapFacts, light: LightFacts, atMetres: number | undefined): MapFootprint {
  const { name, width, height, supportTexels, depthBias, normalBiasMetres, worldToClip } = map;
  const row = (index: number): Triple => [worldToClip[index], worldToClip[index + 4], worldToClip[index + 8]];
  const axis = unit(row(2));
  const depthScale = metresPerDepth(map, moved(light.position, axis, atMetres ?? 0), axis);
  const extent = (index: number): number => (2 * (atMetres ?? 1)) / length(row(index));
  const settings = {
    name,
    light: String(light.name),
    filter: light.filter,
    width,
    height,
    supportTexels,
    depthBias,
    normalBiasMetres,
  };
  // The shipped nodes describe their own maps, which therefore have no age.
  const hasOwnFilter = light.filter === 'custom' && map.ageFrames !== undefined;
  const custom = light.topology === 'custom' ? 'node' : hasOwnFilter ? 'filter' : undefined;
  return { ...settings, custom, atMetres, widthMetres: extent(0), heightMetres: extent(1), metresPerDepth: depthScale };
}

/** The world size of every map that receivers sample now. One with a degenerate projection has none. */
export function mapFootprints({ stage: { scene, renderer }, camera }: Director): MapFootprint[] {
  return shadowLightsOf(scene)
    .flatMap((source) => {
      const light = describeLight(source, renderer, camera);
      const atMetres = light.type === 'directional' ? undefined : medianCasterDistance(light, scene);
      return light.maps.map((map) => footprintOf(map, light, atMetres));
    })
    .filter(({ widthMetres, heightMetres, metresPerDepth }) =>
      Number.isFinite(widthMetres + heightMetres + metresPerDepth),
    );
}
