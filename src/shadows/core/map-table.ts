import { If, int } from 'three/tsl';
import { type Camera, Matrix4, type Node } from 'three/webgpu';
import { matrixUniform } from './uniforms.ts';

export type Row<Name extends string> = Record<Name, Node<'vec4'>>;

const columnOf = (matrix: Node<'mat4'>, column: number): Node<'vec4'> =>
  (matrix as unknown as { element(column: number): Node<'vec4'> }).element(column);

/**
 * A few vectors for each of a light's maps, which a shader can look up by the map's index. They are the columns of
 * matrices: three gives a `uniformArray` one buffer for all renders, which a mirror's would overwrite in mid-frame.
 */
export class MapTable<Name extends string> {
  readonly maps: number;
  private readonly names: readonly Name[];
  private readonly matrices: Node<'mat4'>[][];

  /** `rowOf` gives a map's vectors, for the camera being drawn. What it leaves out is 0. */
  constructor(
    maps: number,
    names: readonly Name[],
    rowOf: (camera: Camera, map: number) => Partial<Record<Name, number[]>>,
  ) {
    this.maps = maps;
    this.names = names;
    this.matrices = Array.from({ length: maps }, (_, map) => {
      let known = { renderId: -1, numbers: [] as number[] };
      return Array.from({ length: Math.ceil(names.length / 4) }, (_, part) => {
        const values = new Matrix4();
        return matrixUniform((camera, renderId) => {
          if (known.renderId !== renderId) {
            const row = rowOf(camera, map);
            const numbers = Array.from(
              { length: 16 * Math.ceil(names.length / 4) },
              (_, at) => row[names[at >> 2]]?.[at & 3] ?? 0,
            );
            known = { renderId, numbers };
          }
          return values.fromArray(known.numbers, 16 * part);
        });
      });
    });
  }

  /** Builds `use` once for each map, in a tree of branches, which a GPU runs faster than it indexes uniforms. */
  lookUp(map: number | Node<'int'>, use: (row: Row<Name>) => void, low = 0, high = this.maps - 1): void {
    if (typeof map === 'number' || low === high) {
      const matrices = this.matrices[typeof map === 'number' ? map : low];
      const columns = this.names.map((name, index) => [name, columnOf(matrices[index >> 2], index & 3)]);
      use(Object.fromEntries(columns));
      return;
    }
    const middle = (low + high) >> 1;
    If(map.lessThanEqual(int(middle)), () => this.lookUp(map, use, low, middle)).Else(() =>
      this.lookUp(map, use, middle + 1, high),
    );
  }
}
