import { Box3, type Frustum, Vector3 } from 'three/webgpu';

interface Bounded {
  bounds: Box3;
}

interface Cell {
  key: string;
  /** Holds all that is in the cell, or ever was. */
  bounds: Box3;
  parent?: Cell;
  cells: Set<Cell>;
  items: Set<Bounded>;
}

/** Each tier's cells are this many times as wide as those of the tier below, and at least as many times as its items. */
const TIER_RATIO = 4;
const WIDEST_METRES = 2 ** 20;

const point = new Vector3();
const newCell = (key: string): Cell => ({ key, bounds: new Box3(), cells: new Set(), items: new Set() });

/** Finds casters by their world bounds, whichever way a light looks. It is a sparse, loose tree, so a world may be of any extent. */
export class CasterIndex<Item extends Bounded> {
  private readonly root = newCell('');
  private readonly cells = new Map<string, Cell>();
  private readonly homes = new Map<Item, Cell>();
  /** The sum of all rebases, so that a place keeps its cell. */
  private readonly origin = new Vector3();

  /** Adds an item, or follows its new bounds. */
  set(item: Item): void {
    const { bounds } = item;
    if (!bounds.isEmpty() && this.homes.get(item)?.bounds.containsBox(bounds)) return;
    this.delete(item);
    if (bounds.isEmpty()) return;
    const tier = Math.ceil(Math.log(Math.max(bounds.getSize(point).length(), 1)) / Math.log(TIER_RATIO));
    const home = this.cellAt(bounds.getCenter(point).add(this.origin), TIER_RATIO ** (tier + 1));
    this.homes.set(item, home);
    home.items.add(item);
    for (let cell = home; cell.parent; cell = cell.parent) cell.bounds.union(bounds);
  }

  delete(item: Item): void {
    let cell = this.homes.get(item);
    this.homes.delete(item);
    cell?.items.delete(item);
    for (; cell?.parent && cell.items.size + cell.cells.size === 0; cell = cell.parent) {
      cell.parent.cells.delete(cell);
      this.cells.delete(cell.key);
    }
  }

  rebase(offset: Vector3): void {
    this.origin.add(offset);
    for (const { bounds } of this.cells.values()) bounds.translate(point.copy(offset).negate());
  }

  within(frustum: Frustum, cell = this.root, found: Item[] = []): Item[] {
    for (const item of cell.items) if (frustum.intersectsBox(item.bounds)) found.push(item as Item);
    for (const child of cell.cells) if (frustum.intersectsBox(child.bounds)) this.within(frustum, child, found);
    return found;
  }

  private cellAt(place: Vector3, width: number): Cell {
    if (width > WIDEST_METRES) return this.root;
    const key = [width, ...place.toArray().map((metres) => Math.floor(metres / width))].join();
    const known = this.cells.get(key);
    if (known) return known;
    const cell = { ...newCell(key), parent: this.cellAt(place, width * TIER_RATIO) };
    cell.parent.cells.add(cell);
    this.cells.set(key, cell);
    return cell;
  }
}
