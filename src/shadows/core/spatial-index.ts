import type { LightBounds } from './light-basis.ts';
import { overlaps, type Rect } from './rect.ts';

interface Cell<Item> {
  key: string;
  /** Holds every item whose centre lies in the cell. */
  reach: Rect;
  items: Map<Item, LightBounds>;
}

/** A cell is this many times as wide as the largest item of its tier. */
const CELL_ITEMS = 8;

/**
 * Finds items by their rectangle in the light plane. It is a loose grid for each size of item, so that an
 * item sits in one cell and a world may be of any extent.
 */
export class SpatialIndex<Item> {
  /** No item is nearer to the light than this. Removals do not raise it. */
  nearestMetres = Infinity;
  /** Likewise, none is farther. */
  farthestMetres = -Infinity;
  private readonly tiers = new Map<number, Map<string, Cell<Item>>>();
  private readonly homes = new Map<Item, { cells: Map<string, Cell<Item>>; cell: Cell<Item> }>();

  set(item: Item, bounds: LightBounds): void {
    this.delete(item);
    const extent = Math.max(bounds.x1 - bounds.x0, bounds.y1 - bounds.y0, 0.25);
    const width = CELL_ITEMS * 4 ** Math.ceil(Math.log2(extent) / 2);
    const bounded = Number.isFinite(width);
    const x = Math.floor((bounds.x0 + bounds.x1) / 2 / width);
    const y = Math.floor((bounds.y0 + bounds.y1) / 2 / width);
    const slack = 0.5 / CELL_ITEMS;

    const cells = this.tiers.get(width) ?? new Map<string, Cell<Item>>();
    this.tiers.set(width, cells);
    const key = `${x},${y}`;
    const cell = cells.get(key) ?? {
      key,
      reach: bounded
        ? { x0: (x - slack) * width, y0: (y - slack) * width, x1: (x + 1 + slack) * width, y1: (y + 1 + slack) * width }
        : { x0: -Infinity, y0: -Infinity, x1: Infinity, y1: Infinity },
      items: new Map(),
    };
    cells.set(key, cell);
    cell.items.set(item, bounds);
    this.homes.set(item, { cells, cell });
    this.nearestMetres = Math.min(this.nearestMetres, bounds.near);
    this.farthestMetres = Math.max(this.farthestMetres, bounds.far);
  }

  delete(item: Item): void {
    const home = this.homes.get(item);
    if (!home) return;
    this.homes.delete(item);
    home.cell.items.delete(item);
    if (home.cell.items.size === 0) home.cells.delete(home.cell.key);
  }

  /** Visits each item that overlaps `metres`, once. */
  query(metres: Rect, visit: (item: Item, bounds: LightBounds) => void): void {
    const search = (cell: Cell<Item> | undefined): void => {
      if (!cell || !overlaps(cell.reach, metres)) return;
      cell.items.forEach((bounds, item) => {
        if (overlaps(bounds, metres)) visit(item, bounds);
      });
    };
    for (const [width, cells] of this.tiers) {
      const [x0, y0] = [Math.floor(metres.x0 / width) - 1, Math.floor(metres.y0 / width) - 1];
      const [x1, y1] = [Math.floor(metres.x1 / width) + 1, Math.floor(metres.y1 / width) + 1];
      if (Number.isFinite(width) && (x1 - x0 + 1) * (y1 - y0 + 1) < cells.size) {
        for (let y = y0; y <= y1; y++) for (let x = x0; x <= x1; x++) search(cells.get(`${x},${y}`));
      } else {
        cells.forEach(search);
      }
    }
  }
}
