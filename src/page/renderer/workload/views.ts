import type { ViewWork } from '../../../model/evidence/trace.ts';
import type { Pass } from '../passes.ts';
import { targetOf } from './targets.ts';

/** The part of a target that holds one map: a whole texture, a layer, or a cell of an atlas. */
export type ShadowView = Pick<ViewWork, 'key' | 'name' | 'light' | 'role'>;

const MAX_ATLAS_SIDE = 8;
/** An atlas may inset its cells by a border. */
const CELL_SLACK = 0.1;

/** A cache's strips have viewports too. They fit no coarse grid of squares, and so count as their whole layer's. */
function atlasCell({ viewport: [x, y, width, height] }: Pass, atlas: { width: number; height: number }): string {
  const [columns, rows] = [Math.round(atlas.width / width), Math.round(atlas.height / height)];
  const [column, row] = [(x * columns) / atlas.width, (y * rows) / atlas.height];
  const misfits = [
    column - Math.round(column),
    row - Math.round(row),
    (columns * width) / atlas.width - 1,
    width / height - 1,
  ];
  const isCell =
    columns * rows > 1 &&
    Math.max(columns, rows) <= MAX_ATLAS_SIDE &&
    misfits.every((misfit) => Math.abs(misfit) < CELL_SLACK);
  return isCell ? `, cell ${Math.round(row) * columns + Math.round(column) + 1}` : '';
}

/** What a finished shadow or contact pass drew into. */
export function viewOf(pass: Pass): ShadowView | null {
  const attachment = pass.attachments.at(-1);
  const target = attachment && targetOf(attachment.info);
  if (!attachment || !target) return null;
  const { info, light, role } = target;
  const name = target.name + (info.layers > 1 ? `, layer ${attachment.layer + 1}` : atlasCell(pass, info));
  return { key: `${light ?? ''}/${name}`, name, light, role };
}
