import {
  BufferAttribute,
  BufferGeometry,
  type Material,
  Mesh,
  type NodeBuilder,
  NodeMaterial,
  type Side,
} from 'three/webgpu';
import { copyCutOut, createShadowMaterial } from '../shadow-materials.ts';
import { type Group, repaysShader } from './grouping.ts';
import type { Placement, StandIn } from './placement.ts';

/** Has three draw a mesh with `source`'s cut-outs and deformation copied onto `override`. */
export type Draw = (mesh: Mesh, source: Material, override: NodeMaterial) => void;

export interface Entry {
  mesh: StandIn;
  source: Material;
  override: NodeMaterial;
  revision: number;
  release(): void;
}

/** The meshes that merged draws are made with: one for each shape and surface, for as long as the app keeps those. */
export class StandIns {
  private readonly placement: Placement;
  private readonly entries = new Map<Group['shape'], Map<Group['surface'], Entry>>();
  private readonly plainSources = new Map<Side, NodeMaterial>();
  /** Whether each material's shader, as last built, can be merged. */
  private readonly verdicts = new WeakMap<Material, boolean>();

  constructor(placement: Placement) {
    this.placement = placement;
  }

  /** Null if the group's material reads something of each object's own, or has no shader yet and too few casters for one. */
  prepare(group: Group, draw: Draw): Entry | null {
    const { shape, surface } = group;
    const entry = this.entries.get(shape)?.get(surface) ?? (repaysShader(group) ? this.create(group) : null);
    if (!entry || typeof surface === 'number') return entry;
    if (entry.revision !== surface.revision) {
      entry.revision = surface.revision;
      copyCutOut(entry.source, entry.override);
      entry.override.needsUpdate = true;
      // What an `Fn` reads shows only once it is built, which a draw of no instances brings about.
      entry.mesh.count = 0;
      draw(entry.mesh, entry.source, entry.override);
    }
    return this.verdicts.get(entry.source) ? entry : null;
  }

  clear(): void {
    for (const bySurface of this.entries.values()) for (const entry of bySurface.values()) entry.release();
  }

  private create({ shape, surface, casters }: Group): Entry {
    const pooled = typeof shape === 'number';
    const geometry = pooled
      ? new BufferGeometry().setAttribute('position', new BufferAttribute(new Float32Array(3 * shape), 3))
      : shape.geometry;
    const source = typeof surface === 'number' ? this.plainSource(surface) : surface.material;
    const override = createShadowMaterial();
    this.placement.applyTo(override, pooled);
    const variant = typeof surface === 'number' ? `merged ${pooled}` : `merged ${source.uuid}`;
    override.customProgramCacheKey = () => variant + NodeMaterial.prototype.customProgramCacheKey.call(override);
    override.setupObserver = (builder) => {
      this.judgeOnceBuilt(builder, source);
      return NodeMaterial.prototype.setupObserver.call(override, builder);
    };
    // three builds a shader anew for each uuid whose `count` is over 1.
    const own = {
      uuid: 'merged casters',
      name: 'merged casters',
      userData: casters[0].object.userData,
      firstRecord: 0,
    };
    const mesh = Object.assign(new Mesh(geometry, source), own);

    const bySurface = this.entries.get(shape) ?? new Map<Group['surface'], Entry>();
    const release = (): void => {
      geometry.removeEventListener('dispose', release);
      source.removeEventListener('dispose', release);
      bySurface.delete(surface);
      if (bySurface.size === 0) this.entries.delete(shape);
      override.dispose();
      if (pooled) geometry.dispose();
    };
    geometry.addEventListener('dispose', release);
    source.addEventListener('dispose', release);
    const entry = { mesh, source, override, revision: -1, release };
    this.entries.set(shape, bySurface.set(surface, entry));
    return entry;
  }

  private judgeOnceBuilt(builder: NodeBuilder, source: Material): void {
    const { buildCode } = builder as unknown as { buildCode(): void };
    Reflect.set(builder, 'buildCode', () => {
      this.verdicts.set(source, this.placement.suffices(builder));
      buildCode.call(builder);
    });
  }

  private plainSource(shadowSide: Side): NodeMaterial {
    const source = this.plainSources.get(shadowSide) ?? Object.assign(new NodeMaterial(), { shadowSide });
    this.plainSources.set(shadowSide, source);
    return source;
  }
}
