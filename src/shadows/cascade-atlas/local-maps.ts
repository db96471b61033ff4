import { float, If, vec2, vec3, vec4 } from 'three/tsl';
import { type Node, type PerspectiveCamera, type Renderer, Vector3 } from 'three/webgpu';
import type { DepthReader } from '../core/depth-reader.ts';
import { drawsLitFaces, type FilterFeatures, filterShadow, filterSupportTexels } from '../core/filter.ts';
import { type Lens, type Pyramid, perspectiveLens } from '../core/lens.ts';
import { LightBasis } from '../core/light-basis.ts';
import type { MapSet, Storage } from '../core/map-set.ts';
import { fromView, type Receiver } from '../core/receiver.ts';
import { matrixUniform, vectorUniform } from '../core/uniforms.ts';
import type { ShadowDescription } from '../description.ts';
import { Bias } from './bias.ts';
import type { MapSample } from './contact-march.ts';
import { LightMaps, type ShaderKind, type ShadowLight } from './light-maps.ts';
import type { VisibilitySettings } from './settings.ts';

interface LocalGrid extends Lens {
  /** The light's own space, the same for all of its faces. */
  basis: LightBasis;
  pyramid: Pyramid;
}

/** A receiver in the light's own space, after the normal offset. */
export interface LocalPoint {
  position: Node<'vec3'>;
  normal: Node<'vec3'>;
  grazing: Node<'float'>;
}

/** Where a light points and what its maps see. */
export interface Aim {
  forward: Vector3;
  /** The way that each map looks. */
  faces: Vector3[];
  pyramid: Pyramid;
}

/**
 * A triangle that reaches behind the light, such as a wide floor, is extrapolated from snapped vertices, so its depth
 * can be off by most of a texel. A receiver that is in the map itself is lifted by this much.
 */
const CLIPPED_FACE_TEXELS = 1;

/** The perspective maps of a light that has a position. No camera has a say in them, so all cameras share them. */
export abstract class LocalMaps<OfLight extends ShadowLight> extends LightMaps<
  OfLight,
  VisibilitySettings,
  LocalGrid,
  string
> {
  /** Faces that were drawn from different places would not meet. */
  protected readonly waitsAsOne = true;
  protected readonly maxViews = 1;
  protected abstract readonly kind: string;
  protected abstract readonly faces: number;
  /** near, far, focal length in texels, and size: 0 while nothing is committed. */
  protected readonly pyramid = vectorUniform(() => {
    const { near = 1, far = 2, focalTexels = 1, size = 0 } = this.committed?.pyramid ?? {};
    return [near, far, focalTexels, size];
  });
  private readonly toLight = matrixUniform(
    (camera) => this.committed && fromView(this.committed.basis.worldToLight(), camera),
  );
  private readonly bias = new Bias(() => this.settings);

  protected abstract look(size: number): Aim;
  protected abstract visibility(point: LocalPoint, kind: ShaderKind): Node<'float'>;
  /** The depth of a position of the light's space, in the map that holds it. */
  protected abstract depthOf(position: Node<'vec3'>): Node<'float'>;

  protected get set(): MapSet<LocalGrid, string> | undefined {
    return this.views.get('all');
  }

  private get committed(): LocalGrid | undefined {
    return this.set?.maps[0].committed?.grid;
  }

  get rangeMetres(): number {
    const { light } = this;
    return (light as { distance?: number }).distance || (light.shadow.camera as PerspectiveCamera).far;
  }

  protected override viewerFor(): 'all' {
    return 'all';
  }

  protected storageFor(renderer: Renderer): Storage {
    const size = this.followShadow(renderer, 1);
    return { name: `CascadeAtlasShadow (${this.kind})`, maps: this.faces, ...size, packing: 'layers' };
  }

  /** Returns all the numbers that the maps were aimed by, to tell when one changes. */
  protected aim({ maps, storage, layout }: MapSet<LocalGrid, string>): string {
    const { forward, faces, pyramid } = this.look(storage.width);
    const position = new Vector3().setFromMatrixPosition(this.light.matrixWorld);
    const numbers = [...position, ...forward, ...Object.values(pyramid)].join();
    for (const [index, map] of numbers === layout ? [] : maps.entries()) {
      const lens = perspectiveLens(new LightBasis(faces[index], position), pyramid);
      map.regrid(
        Object.assign(lens, { basis: new LightBasis(forward, position), pyramid }),
        layout ? 'light' : 'first',
      );
    }
    return numbers;
  }

  sample(surface: Receiver, kind: ShaderKind): MapSample {
    const position = this.toLight.mul(vec4(surface.position, 1)).xyz.toVar();
    const normal = this.toLight.mul(vec4(surface.faceNormal(), 0)).xyz.toVar();
    const ray = position.normalize().toVar();
    const grazing = normal.dot(ray).abs().oneMinus().toVar();
    const texelMetres = this.depthOf(position).max(0).div(this.pyramid.z).toVar();
    const clearance = texelMetres.mul(CLIPPED_FACE_TEXELS).mul(drawsLitFaces);
    const lifted = position.add(normal.mul(this.bias.normalMetres(grazing, texelMetres).max(clearance))).toVar();
    return {
      visibility: this.visibility({ position: lifted, normal, grazing }, kind),
      towardsLight: () => this.toLight.transpose().mul(vec4(ray.negate(), 0)).xyz,
      texelMetres: () => texelMetres,
    };
  }

  describe(): ShadowDescription {
    const { settings, radiusTexels } = this;
    const faces = this.set?.maps ?? [];
    const maps = faces.flatMap(({ committed }, index) => {
      if (!committed) return [];
      const { size } = committed.grid.pyramid;
      return {
        name: faces.length > 1 ? `face ${index + 1}` : 'map',
        worldToClip: committed.grid.worldToClip.toArray(),
        width: size,
        height: size,
        supportTexels: this.supportTexels(radiusTexels),
        // As authored: what a texel's footprint adds or caps depends on the receiver's distance.
        depthBiasMetres: settings.depthBias + settings.slopeBias,
        normalBiasMetres: settings.normalBias,
      };
    });
    return { kind: this.kind, maps };
  }

  protected supportTexels(radiusTexels: number): number {
    return filterSupportTexels(radiusTexels);
  }

  /** Filters a point that is given along one map's axes. Metres become depth by the projection's derivative there. */
  protected filter(
    map: DepthReader,
    local: LocalPoint,
    radius: Node<'float'>,
    features: FilterFeatures,
  ): Node<'float'> {
    const { position, normal, grazing } = local;
    const { x: near, y: far, z: focalTexels, w: size } = this.pyramid;
    const z = position.z.max(near).toVar();
    const scale = far.div(far.sub(near));
    const depthPerMetre = scale.mul(near).div(z.mul(z)).toVar();
    const texelMetres = z.div(focalTexels).toVar();
    const spanMetres = position.length().div(z).div(depthPerMetre).toVar();
    const point = {
      position: vec3(position.xy.div(texelMetres).add(vec2(size.div(2))), scale.mul(near.div(z).oneMinus())).toVar(),
      texelDepth: depthPerMetre.mul(texelMetres).toVar(),
      leastBias: this.bias.depth(float(0), texelMetres, spanMetres).toVar(),
    };
    const atEdge = () => ({
      radius,
      // A plane stays a plane under the projection; this is its normal there.
      normal: vec3(normal.xy, normal.dot(position).div(z)).toVar(),
      bias: this.bias.depth(grazing, texelMetres, spanMetres).toVar(),
    });
    const clearance = point.position.xy.min(size.sub(point.position.xy)).toVar();
    const isInside = clearance.x.min(clearance.y).greaterThan(
      radius
        .max(1)
        .mul(4 / 3)
        .add(0.5),
    );
    const visibility = float(1).toVar();
    If(position.z.greaterThan(near).and(isInside), () => {
      visibility.assign(filterShadow(map, point, atEdge, features));
    });
    return visibility;
  }
}
