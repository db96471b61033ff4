import type { Mesh, Object3D } from 'three/webgpu';
import type { Triple } from '../../model/config/plan.ts';
import { leaderOf } from './cascade-lights.ts';
import type { ShadowLight } from './internals.ts';

export function shadowLightsOf(scene: Object3D): ShadowLight[] {
  const lights: ShadowLight[] = [];
  scene.traverseVisible((object) => {
    const light = object as ShadowLight;
    if (light.isLight && light.castShadow && light.shadow && leaderOf(light) === light) lights.push(light);
  });
  return lights;
}

/** Lines, points and sprites among them, but nothing that is scaled to a point, as before an intro has grown it. */
export function castersOf(scene: Object3D): Mesh[] {
  const casters: Mesh[] = [];
  scene.traverseVisible((object) => {
    if ('material' in object && object.castShadow && object.matrixWorld.getMaxScaleOnAxis() !== 0)
      casters.push(object as Mesh);
  });
  return casters;
}

/** As a render would. Before r144 the switch was a scene's `autoUpdate`. */
export function updateMatrices(root: Object3D): void {
  if ((root.matrixWorldAutoUpdate ?? Reflect.get(root, 'autoUpdate')) !== false) root.updateMatrixWorld();
}

export const placeOf = ({ matrixWorld: { elements } }: Object3D): Triple => [elements[12], elements[13], elements[14]];

/** The index of each of its ancestors, and its own, among their parents' children. It finds what has no name. */
export const pathOf = (object: Object3D): number[] =>
  object.parent ? [...pathOf(object.parent), object.parent.children.indexOf(object)] : [];

/** Makes a bare Object3D of the page's own three: an app's subclass might do anything when it is constructed. */
export function bareObjectLike(sample: object): Object3D {
  const parent = Object.getPrototypeOf(sample);
  return 'traverseAncestors' in parent ? bareObjectLike(parent) : Reflect.construct(sample.constructor, []);
}

/** three never reads a name, so apps put anything there, such as the number of a kind of block. */
export const ownNameOf = ({ name, type }: { name: unknown; type: string }): string =>
  typeof name === 'string' ? name : typeof name === 'number' ? `${type} ${name}` : '';

const givenNames = new WeakMap<Object3D, string>();
/** For each scene: how many objects of each description it has had. */
const tallies = new WeakMap<Object3D, Map<string, number>>();

/** For each name that has been told: its objects, and where each was then. */
export const namedObjects = new Map<string, { object: WeakRef<Object3D>; place: Triple }[]>();
const told = new WeakSet<Object3D>();

/** All at once and in the scene's order, so that no number depends on which object a check asks about first. */
function nameTheUnnamed(root: Object3D): void {
  const tally = tallies.get(root) ?? new Map<string, number>();
  tallies.set(root, tally);
  const visit = (object: Object3D, within: string): void => {
    const own = object.parent ? ownNameOf(object) : '';
    if (!own && !givenNames.has(object)) {
      const shape = String((object as Mesh).geometry?.type ?? '').replace(/(Buffer)?Geometry$/, '');
      const what = `${shape} ${object.type}`.trim();
      const number = (tally.get(what + within) ?? 0) + 1;
      tally.set(what + within, number);
      givenNames.set(object, `${what}${number > 1 ? ` #${number}` : ''}${within}`);
    }
    for (const child of object.children) visit(child, own ? ` in ${own}` : within);
  };
  visit(root, '');
}

const rootOf = (object: Object3D): Object3D => (object.parent ? rootOf(object.parent) : object);

/** The object's own name; else what it is, its number among its likes, and the named group that holds it. It stays as it moves. */
export function nameOf(object: Object3D): string {
  if (!ownNameOf(object) && !givenNames.has(object)) nameTheUnnamed(rootOf(object));
  // An object may have a parent that does not list it.
  const name = ownNameOf(object) || (givenNames.get(object) ?? String(object.type));
  if (told.has(object)) return name;
  told.add(object);
  if (!namedObjects.has(name)) namedObjects.set(name, []);
  namedObjects.get(name)?.push({ object: new WeakRef(object), place: placeOf(object) });
  return name;
}

/** A topology may put lights of its own beside a sun, or in its place, so a sun has no number. */
export const lightNameOf = (light: ShadowLight): string =>
  ownNameOf(light) || ('isPointLight' in light || 'isSpotLight' in light ? nameOf(light) : String(light.type));

/** The names of its ancestors, nearest first. A waiver for a group covers all that it holds. */
export function groupNamesOf(object: Object3D): string[] {
  const names: string[] = [];
  for (let parent = object.parent; parent?.parent; parent = parent.parent) names.push(ownNameOf(parent));
  return names.filter(Boolean);
}

/** A light as cache and presentation records name it. */
export const logNameOf = ({ name, type, id }: Object3D): string => `${name || type}#${id}`;
