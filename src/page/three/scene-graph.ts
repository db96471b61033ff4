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

/** Lines, points and sprites among them. */
export function castersOf(scene: Object3D): Mesh[] {
  const casters: Mesh[] = [];
  scene.traverseVisible((object) => {
    if ('material' in object && object.castShadow) casters.push(object as Mesh);
  });
  return casters;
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
export const ownNameOf = ({ name }: { name: unknown }): string =>
  typeof name === 'string' || typeof name === 'number' ? String(name) : '';

const firstPlaces = new WeakMap<Object3D, string>();

/** The object's own name; else what it is, where it was first seen, and the named group that holds it. */
export function nameOf(object: Object3D): string {
  if (ownNameOf(object)) return ownNameOf(object);
  const place =
    firstPlaces.get(object) ??
    placeOf(object)
      .map((value) => Number(value.toPrecision(3)))
      .join(', ');
  firstPlaces.set(object, place);
  const shape = String((object as Mesh).geometry?.type ?? '').replace(/(Buffer)?Geometry$/, '');
  const what = shape ? `${shape} ${object.type}` : object.type;
  const [group] = groupNamesOf(object);
  return `${what} at (${place})${group ? ` in ${group}` : ''}`;
}

/** A sun's position says nothing of which one it is, and changes if it follows the camera. */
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
