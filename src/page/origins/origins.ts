import type { Object3D } from 'three/webgpu';
import type { ObjectOrigin } from '../../model/protocol/calls.ts';
import { groupNamesOf, namedObjects } from '../three/scene-graph.ts';
import { creationStackOf, watchCreation } from './creation.ts';
import { gltfFileOf, watchGltfFiles } from './gltf-files.ts';
import { findElements, watchReact } from './react.ts';

/** No reader follows up more. */
const MAX_NAMES = 50;

export function watchOrigins(): void {
  watchCreation();
  watchGltfFiles();
  watchReact();
}

/** Where a user can find the objects that have these names. Of namesakes, only what holds for them all is told. */
export function originsOf(texts: string[]): ObjectOrigin[] {
  const names = texts.filter((text) => namedObjects.has(text)).slice(0, MAX_NAMES);
  if (names.length === 0) return [];
  const elementOf = findElements();
  return names.map((name) => {
    const all = (namedObjects.get(name) ?? []).flatMap(({ object, place }) => {
      const alive = object.deref();
      return alive ? { object: alive, place } : [];
    });
    const common = (tell: (object: Object3D, place: number[]) => string | undefined): string | undefined => {
      const told = new Set(all.map(({ object, place }) => tell(object, place)));
      return told.size === 1 ? [...told][0] : undefined;
    };
    return {
      name,
      place: common((_, place) => place.map((value) => Number(value.toFixed(2))).join(', ')),
      groups: common((object) => groupNamesOf(object).reverse().join('/')),
      file: common(gltfFileOf),
      component: common((object) => elementOf(object).component),
      stack: common((object) => elementOf(object).stack ?? creationStackOf(object)),
    };
  });
}
