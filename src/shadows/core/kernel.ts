import { float, Loop, vec2, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { DepthReader } from './depth-reader.ts';

type Float = Node<'float'>;

/** A share of a kernel that is smaller than this is the sampler's rounding. */
export const ROUNDING = 1 / 1024;

/** Whether a share is neither nothing nor all. */
export const isPartial = (share: Float): Node<'bool'> =>
  share
    .sub(0.5)
    .abs()
    .lessThan(0.5 - ROUNDING);

/** Visits one texel of each block of `stride` under a box kernel, with the share of the kernel that the block has. */
export function forEachBlock(
  centre: Node<'vec2'>,
  radius: Float,
  stride: Float,
  visit: (texel: Node<'vec2'>, share: Float) => void,
): void {
  const [low, high] = [centre.sub(radius).toVar(), centre.add(radius).toVar()];
  const first = low.div(stride).floor().mul(stride).toVar();
  const counts = high.sub(first).div(stride).ceil().toVar();
  const range = (name: string, count: Float): never => ({ name, start: 0, end: count.toInt() }) as never;
  Loop(range('row', counts.y), range('column', counts.x), (({ row, column }: Record<string, Float>) => {
    const start = vec2(column, row).mul(stride).add(first).toVar();
    const covered = start.add(stride).min(high).sub(start.max(low)).div(radius.mul(2)).toVar();
    visit(start.add(stride.mul(0.5).floor()).add(0.5).toVar(), covered.x.mul(covered.y));
  }) as never);
}

/** A box whose radius is from 0.5 to 1 is four bilinear comparisons, this far from its centre. Their x, y, x, y. */
export const tapsOf = (centre: Node<'vec2'>, offset: Float): Node<'vec4'> =>
  vec4(centre.sub(offset), centre.add(offset)).toVar();

export function compareFour(
  map: DepthReader,
  taps: Node<'vec4'>,
  depthOf: (x: 'x' | 'z', y: 'y' | 'w') => Float,
): Float {
  const four = (['xy', 'zy', 'xw', 'zw'] as const).map((tap) =>
    map.compare(taps[tap], depthOf(tap[0] as 'x', tap[1] as 'y')),
  );
  return four.reduce((sum, tap) => sum.add(tap)).mul(0.25);
}

/** The share of a box of any radius that is no nearer than `depthAt` says, from at most seven texels each way. */
export function compareBlocks(
  map: DepthReader,
  centre: Node<'vec2'>,
  radius: Float,
  depthAt: (texel: Node<'vec2'>) => Float,
): Float {
  const lit = float(0).toVar();
  forEachBlock(centre, radius, radius.div(3).ceil().toVar(), (texel, share) => {
    lit.addAssign(share.mul(map.compare(texel, depthAt(texel))));
  });
  return lit;
}
