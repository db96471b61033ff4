import type { Object3D } from 'three/webgpu';
import type { Triple } from '../../../model/config/plan.ts';
import type { ContactPlane } from '../../../model/evidence/contact.ts';
import type { Image } from '../../../model/evidence/image.ts';
import { dot, minus, transformed } from '../../../model/geometry/vector.ts';
import { threshold } from '../../../model/thresholds.ts';
import type { CasterBox } from '../../three/caster-boxes.ts';
import { worldSphereOf } from '../../three/caster-state.ts';
import { nameOf } from '../../three/scene-graph.ts';
import { casterOver, directionsOf, extentOf, grown, type Plane, standsOver, turned } from './footprints.ts';
import type { PlaneReading } from './read-planes.ts';

const LEAST_STRENGTH = threshold('contact.leastStrength');
const VISIBLE_STRENGTH = threshold('contact.visibleStrength');
/** Of the picture's rows, about this many are looked at. */
const ROWS = 90;
/** Of the depth. A floor that is no nearer than this lies in the plane, and does not hide it. */
const SAME_DEPTH = 1e-4;
/** Of the plane's size: a floor no higher over it, or a box no more times as large, is what it was made for. */
const [FLOOR_GAP, LARGEST_CASTER] = [0.02, 2];
/** Of a shadow's greatest strength: where its darkest part begins. */
const CORE = 0.7;
const MARK = [255, 0, 64];

/** A point of the plane. */
interface Spot {
  pixel: number;
  point: Triple;
  strength: number;
  isShown: boolean;
}

const total = (spots: Spot[]): number => spots.reduce((sum, { strength }) => sum + strength, 0);
const mean = (spots: Spot[]): number => total(spots) / Math.max(1, spots.length);
const isPlain = ({ isShown, strength }: Spot): boolean => isShown && strength >= VISIBLE_STRENGTH;

/** Holds what one plane shows against what stands over it. */
class PlaneMeasure {
  private readonly reading: PlaneReading;
  private readonly seen: NonNullable<PlaneReading['seen']>;
  private readonly marked: Image;
  private readonly stride: number;
  private readonly sizeMetres: number;
  readonly spots: Spot[] = [];

  constructor(reading: PlaneReading, seen: NonNullable<PlaneReading['seen']>, marked: Image) {
    [this.reading, this.seen, this.marked] = [reading, seen, marked];
    const { sheet, strengths } = seen;
    this.stride = Math.ceil(sheet.height / ROWS);
    this.sizeMetres = 2 * worldSphereOf(reading.plane).radius;
    for (let row = 0; row < sheet.height; row += this.stride) {
      for (let pixel = row * sheet.width; pixel < (row + 1) * sheet.width; pixel += this.stride) {
        if (sheet.drawAt(pixel) < 0) continue;
        this.spots.push({
          pixel,
          point: sheet.positionAt(pixel),
          strength: strengths[pixel],
          isShown: this.isShown(pixel),
        });
      }
    }
    if (reading.bake.kind !== 'light-map') return;
    // Lights that are too weak leave all of a light map grey. The shadow is what is darker than that.
    const sorted = this.spots.map(({ strength }) => strength).sort((a, b) => a - b);
    const tint = sorted[Math.floor(threshold('contact.leastClear') * sorted.length)];
    for (const spot of this.spots) spot.strength = Math.max(0, spot.strength - tint);
  }

  /** The side that the camera sees is the casters' side. */
  private get plane(): Plane {
    const [{ pixel, point }] = this.spots.slice(this.spots.length >> 1);
    return { point, up: this.seen.sheet.faceNormalAt(pixel) };
  }

  /** A room or a sky is over every point, and says nothing of any. */
  private castersAmong(boxes: CasterBox[], plane: Plane): CasterBox[] {
    return boxes
      .filter(standsOver(plane))
      .filter((box) => extentOf(box, plane).size < LARGEST_CASTER * this.sizeMetres);
  }

  absence(): Pick<ContactPlane, 'absent' | 'unjudged'> {
    const { plane, spots } = this;
    const { bake, boxes } = this.reading;
    const drawn = spots.filter(({ strength }) => strength >= LEAST_STRENGTH);
    const isCovered =
      drawn.length > 0 && !drawn.some(({ isShown }) => isShown) && drawn.some(({ pixel }) => this.isUnderFloor(pixel));
    if (drawn.length > 0 && !isCovered) return {};
    const near = this.castersAmong(boxes, plane).filter(
      (box) => extentOf(box, plane).bottom < extentOf(box, plane).size,
    );
    const under = spots.filter(({ point }) => casterOver(near, point, [plane.up]));
    if (this.areaOf(under) < threshold('contact.leastArea')) return { unjudged: 'nothing over it' };
    const caster = casterOver(near, under[under.length >> 1].point, [plane.up]) as Object3D;
    const gapMetres = Math.max(0, Math.min(...near.map((box) => extentOf(box, plane).bottom)));
    const causes = {
      covered: isCovered,
      'drawn before': bake.boxes.every((box) => box.caster !== caster),
      'out of range': gapMetres >= (bake.farMetres ?? Infinity),
      unknown: true,
    };
    const because = (Object.keys(causes) as (keyof typeof causes)[]).find((cause) => causes[cause]) ?? 'unknown';
    this.mark(under);
    return { absent: { caster: nameOf(caster), because, gapMetres } };
  }

  /** The plane may have moved with its casters, so where they were is looked up from where it was. */
  staleness(): ContactPlane['stale'] {
    const { bake, boxes, plane: mesh } = this.reading;
    const place = bake.places.get(mesh) ?? mesh.matrixWorld;
    const toThen = mesh.matrixWorld.clone().invert().premultiply(place);
    const { plane } = this;
    const planeThen = { point: transformed(toThen.elements, plane.point), up: turned(toThen.elements, plane.up) };
    const directionsThen = directionsOf(planeThen.up, bake.towardsLights);
    const toNow = toThen.clone().invert().elements;
    const directions = directionsThen.map((direction) => turned(toNow, direction));
    const [before, now] = [this.castersAmong(bake.boxes, planeThen), this.castersAmong(boxes, plane)];
    const near = now.map((box) => grown(box, threshold('contact.margin')));
    const byCaster = Map.groupBy(this.spots, ({ point }) =>
      casterOver(before, transformed(toThen.elements, point), directionsThen),
    );
    const found = [...byCaster].flatMap(([caster, was]) => {
      const left = caster ? was.filter(({ point }) => !casterOver(near, point, directions)) : [];
      if (!caster || total(left) < threshold('contact.staleShare') * total(was)) return [];
      const own = now.filter((box) => box.caster === caster);
      const reached = (byCaster.get(undefined) ?? []).filter(({ point }) => casterOver(own, point, directions));
      return mean(left) > threshold('contact.staleContrast') * mean(reached)
        ? { caster, spots: left.filter(isPlain) }
        : [];
    });
    const area = this.areaOf(found.flatMap(({ spots }) => spots));
    if (area < threshold('contact.leastArea')) return undefined;
    for (const { spots } of found) this.mark(spots);
    return { caster: nameOf(found.reduce((a, b) => (b.spots.length > a.spots.length ? b : a)).caster), area };
  }

  /** Only for a silhouette, since a light may throw a shadow anywhere. */
  straying(): ContactPlane['stray'] {
    const { plane, spots } = this;
    const strongest = Math.max(...spots.map(({ strength }) => strength));
    const core = spots.filter(({ strength }) => strength >= CORE * strongest);
    const near = this.reading.boxes.filter(standsOver(plane)).map((box) => grown(box, threshold('contact.margin')));
    const stray = core.filter(({ point }) => !casterOver(near, point, [plane.up]));
    // The darkest part of all may be out of view. What is in view must then lack a shadow too.
    const isBare = spots.some(
      ({ point, strength }) => strength < LEAST_STRENGTH && casterOver(near, point, [plane.up]),
    );
    const area = this.areaOf(stray.filter(isPlain));
    if (
      stray.length < threshold('contact.strayShare') * core.length ||
      !isBare ||
      area < threshold('contact.leastArea')
    )
      return undefined;
    this.mark(stray.filter(isPlain));
    return { area };
  }

  /** Where the floor ends with the plane, as a table's top does, so must the shadow. */
  cut(picture: Image): ContactPlane['cut'] {
    const { sheet, strengths, rest } = this.seen;
    const { width, height } = sheet;
    const hasFloor = (pixel: number): boolean => rest !== undefined && rest.drawAt(pixel) >= 0;
    const edge: { pixel: number }[] = [];
    for (let pixel = 2 * width; pixel < width * (height - 2); pixel++) {
      const column = pixel % width;
      if (column < 2 || column >= width - 2 || sheet.drawAt(pixel) < 0) continue;
      if (strengths[pixel] < VISIBLE_STRENGTH || !this.isShown(pixel)) continue;
      const isCut = [-1, 1, -width, width].some((step) => {
        const [inside, outside] = [pixel - step, pixel + 2 * step];
        if (sheet.drawAt(pixel + step) >= 0 || sheet.drawAt(outside) >= 0 || hasFloor(inside) !== hasFloor(outside))
          return false;
        if (
          hasFloor(inside) &&
          (rest?.drawAt(inside) !== rest?.drawAt(outside) || !rest?.areJoined(pixel, pixel + step))
        )
          return false;
        const [a, b] = [inside, outside].map((each) => this.byteAt(each, picture));
        return [0, 1, 2].some(
          (channel) =>
            Math.abs(picture.data[a + channel] - picture.data[b + channel]) >= threshold('contact.edgeLevels'),
        );
      });
      if (isCut) edge.push({ pixel });
    }
    if (edge.length < threshold('contact.edgeLength') * height) return undefined;
    this.mark(edge, 2);
    return { length: edge.length / height, sideMetres: this.sizeMetres / Math.SQRT2 };
  }

  private isShown(pixel: number): boolean {
    const { sheet, rest } = this.seen;
    return !rest || rest.drawAt(pixel) < 0 || rest.depthAt(pixel) > sheet.depthAt(pixel) * (1 - SAME_DEPTH);
  }

  private isUnderFloor(pixel: number): boolean {
    const { point, up } = this.plane;
    const { rest } = this.seen;
    return (
      rest !== undefined &&
      dot(minus(rest.positionAt(pixel), point), up) < FLOOR_GAP * this.sizeMetres &&
      dot(rest.faceNormalAt(pixel), up) > CORE
    );
  }

  private areaOf(spots: Spot[]): number {
    return (spots.length * this.stride ** 2) / this.seen.sheet.pixels;
  }

  /** Post-processing may draw the scene at another size than the canvas has. */
  private byteAt(pixel: number, { width, height }: Image): number {
    const { sheet } = this.seen;
    const row = Math.floor((Math.floor(pixel / sheet.width) * height) / sheet.height);
    return 4 * (row * width + Math.floor(((pixel % sheet.width) * width) / sheet.width));
  }

  private mark(spots: { pixel: number }[], side = Math.ceil(this.stride / 2)): void {
    const { sheet } = this.seen;
    for (const { pixel } of spots)
      for (let at = 0; at < side * side; at++) {
        const each = pixel + Math.floor(at / side) * sheet.width + (at % side);
        if (each < sheet.pixels) this.marked.data.set(MARK, this.byteAt(each, this.marked));
      }
  }
}

/** A light map that `isGathering` is not yet what it will be. The faults are marked in `marked`, a copy of the picture. */
export function measurePlane(reading: PlaneReading, isGathering: boolean, picture: Image, marked: Image): ContactPlane {
  const { plane, bake, seen } = reading;
  const named = { name: nameOf(plane), kind: bake.kind };
  const measure = seen && new PlaneMeasure(reading, seen, marked);
  if (!measure?.spots.length) return { ...named, unjudged: 'out of view' };
  if (bake.isLost) return { ...named, unjudged: 'not drawn' };
  const clear = measure.spots.filter(({ strength }) => strength < VISIBLE_STRENGTH);
  const isSettled = bake.kind === 'silhouette' || !isGathering;
  if (clear.length < threshold('contact.leastClear') * measure.spots.length) return { ...named, unjudged: 'no shadow' };
  const absence = measure.absence();
  if (absence.absent && !isSettled) return { ...named, unjudged: 'gathering' };
  if (absence.absent || absence.unjudged) return { ...named, ...absence };
  const stale = measure.staleness();
  const stray = !stale && bake.kind === 'silhouette' ? measure.straying() : undefined;
  return { ...named, stale, stray, cut: isSettled ? measure.cut(picture) : undefined };
}
