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

const firstPlaces = new WeakMap<Object3D, string>();

/** The object's own name; else what it is, where it was first seen, and the named group that holds it. */
export function nameOf(object: Object3D): string {
  if (object.name) return object.name;
  const place =
    firstPlaces.get(object) ??
    placeOf(object)
      .map((value) => Number(value.toPrecision(3)))
      .join(', ');
  firstPlaces.set(object, place);
  const shape = (object as Mesh).geometry?.type.replace(/(Buffer)?Geometry$/, '');
  const what = shape ? `${shape} ${object.type}` : object.type;
  const [group] = groupNamesOf(object);
  return `${what} at (${place})${group ? ` in ${group}` : ''}`;
}

/** A sun's position says nothing of which one it is, and changes if it follows the camera. */
export const lightNameOf = (light: ShadowLight): string =>
  light.name || ('isPointLight' in light || 'isSpotLight' in light ? nameOf(light) : light.type);

/** The names of its ancestors, nearest first. A waiver for a group covers all that it holds. */
export function groupNamesOf(object: Object3D): string[] {
  const names: string[] = [];
  for (let parent = object.parent; parent?.parent; parent = parent.parent) if (parent.name) names.push(parent.name);
  return names;
}

/** A light as cache and presentation records name it. */
export const logNameOf = ({ name, type, id }: Object3D): string => `${name || type}#${id}`;
