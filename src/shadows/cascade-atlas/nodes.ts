import type { DirectionalLight, Light, LightShadow, Object3D, PointLight, SpotLight } from 'three/webgpu';
import { PointMaps } from './point-maps.ts';
import {
  CASCADE_SCHEMA,
  type CascadeSettings,
  savedOptions,
  VISIBILITY_SCHEMA,
  type VisibilitySettings,
} from './settings.ts';
import { SpotMaps } from './spot-maps.ts';
import { SunMaps } from './sun-maps.ts';
import { type NodeKind, type NodeOptions, VisibilityNode } from './visibility-node.ts';

export type CascadeAtlasOptions = Partial<CascadeSettings> & Pick<CascadeSettings, 'distance'> & NodeOptions;
export type LocalShadowOptions = Partial<VisibilitySettings> & NodeOptions;

const SUN: NodeKind<DirectionalLight, CascadeSettings> = {
  name: 'CascadeAtlasShadowNode',
  lightType: 'DirectionalLight',
  noun: 'cascades',
  mapSize: 1024,
  schema: CASCADE_SCHEMA,
  Maps: SunMaps,
};

const SPOT: NodeKind<SpotLight, VisibilitySettings> = {
  name: 'CachedSpotShadowNode',
  lightType: 'SpotLight',
  noun: 'maps',
  schema: VISIBILITY_SCHEMA,
  Maps: SpotMaps,
};

const POINT: NodeKind<PointLight, VisibilitySettings> = {
  name: 'CachedPointShadowNode',
  lightType: 'PointLight',
  noun: 'faces',
  schema: VISIBILITY_SCHEMA,
  Maps: PointMaps,
};

/**
 * Sun shadows from four cascades in one atlas, with contact-hardening penumbras and a contact march. A cascade is
 * redrawn only where its footprint or its casters change. Attach it before the first render. With no options it
 * takes those that the light was saved with.
 *
 * @example
 * sun.shadow.shadowNode = new CascadeAtlasShadowNode(sun, { distance: 200 });
 */
export class CascadeAtlasShadowNode extends VisibilityNode<DirectionalLight, CascadeSettings> {
  static get type(): string {
    return SUN.name;
  }

  readonly isCascadeAtlasShadowNode = true;

  constructor(light: DirectionalLight, options?: CascadeAtlasOptions) {
    super(SUN, light, options);
  }
}

/**
 * The same bias, filter and contact march for a spot light. Its map is never redrawn for camera motion.
 *
 * @example
 * spot.shadow.shadowNode = new CachedSpotShadowNode(spot);
 */
export class CachedSpotShadowNode extends VisibilityNode<SpotLight, VisibilitySettings> {
  static get type(): string {
    return SPOT.name;
  }

  readonly isCachedSpotShadowNode = true;

  constructor(light: SpotLight, options?: LocalShadowOptions) {
    super(SPOT, light, options);
  }
}

/**
 * The same for a point light, with plain PCF across the cube. Only the faces that see a change are redrawn.
 *
 * @example
 * bulb.shadow.shadowNode = new CachedPointShadowNode(bulb);
 */
export class CachedPointShadowNode extends VisibilityNode<PointLight, VisibilitySettings> {
  static get type(): string {
    return POINT.name;
  }

  readonly isCachedPointShadowNode = true;

  constructor(light: PointLight, options?: LocalShadowOptions) {
    super(POINT, light, options);
  }
}

export type AtlasShadowNode = CascadeAtlasShadowNode | CachedSpotShadowNode | CachedPointShadowNode;

/**
 * Gives back its node to each light under `root` that was saved or cloned with one. Returns the new nodes.
 *
 * @example
 * const scene = new ObjectLoader().parse(json);
 * restoreShadowNodes(scene);
 */
export function restoreShadowNodes(root: Object3D): AtlasShadowNode[] {
  const nodes: AtlasShadowNode[] = [];
  root.traverse((object) => {
    const light = object as Light & { shadow?: LightShadow };
    if (!light.shadow || !savedOptions(light) || Reflect.get(light.shadow, 'shadowNode')) return;
    const node =
      'isSpotLight' in light
        ? new CachedSpotShadowNode(light as SpotLight)
        : 'isPointLight' in light
          ? new CachedPointShadowNode(light as PointLight)
          : new CascadeAtlasShadowNode(light as DirectionalLight);
    Reflect.set(light.shadow, 'shadowNode', node);
    nodes.push(node);
  });
  return nodes;
}
