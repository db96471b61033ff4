import { Break, If, int, Loop } from 'three/tsl';
import type { Node } from 'three/webgpu';

type Uniforms = Record<string, Node<'vec4'> | Node<'mat4'>>;

/**
 * Visits a light's maps, finest first, from the first that `reaches` the receiver until nothing is `unclaimed`.
 * It is a loop in the shader too: with a copy of the filter for each map, a material takes far longer to compile.
 */
export function loopOverMaps<OfMap extends Uniforms>(
  maps: OfMap[],
  reaches: (map: OfMap) => Node<'bool'>,
  unclaimed: Node<'float'>,
  visit: (map: OfMap, index: Node<'int'>) => void,
): void {
  const start = int(maps.length).toVar();
  for (const [index, map] of [...maps.entries()].reverse()) If(reaches(map), () => void start.assign(index));
  Loop({ start, end: maps.length, type: 'int' }, ({ i }) => {
    const index = int(i).toVar();
    const chosen = Object.entries(maps[0]).map(([name, value]) => [name, value.toVar()] as const);
    for (let other = 1; other < maps.length; other++) {
      If(index.equal(other), () => {
        for (const [name, value] of chosen) value.assign(maps[other][name]);
      });
    }
    visit(Object.fromEntries(chosen) as unknown as OfMap, index);
    If(unclaimed.lessThanEqual(0), () => void Break());
  });
}
