import { BatchedMesh, Box3, type Material, type Mesh, Object3D, Vector3 } from 'three/webgpu';
import { isBatched, isInstanced, isSkinned, notePose, posedBounds } from './caster-pose.ts';
import type { GeometrySource, MaterialSource, Sources } from './caster-sources.ts';
import { UNCLIPPED } from './clipping.ts';
import { Snapshot } from './snapshot.ts';

export type CasterCause = 'transform' | 'geometry' | 'material' | 'layers' | 'clipping' | 'instances' | 'deformation';

/** Above float64 rounding after a rebase, and far below any texel. */
const STILL_METRES = 1e-7;

const local = new Box3();
const size = new Vector3();

/** The app's own code runs as the object is drawn, and may change anything about it. */
const hasOtherHooks = (object: Mesh, stock: Object3D): boolean =>
  object.onBeforeShadow !== stock.onBeforeShadow || object.onBeforeRender !== stock.onBeforeRender;
const isHooked = (object: Mesh): boolean =>
  hasOtherHooks(object, Object3D.prototype) && hasOtherHooks(object, BatchedMesh.prototype);

/** What is remembered of one shadow-casting mesh, sprite, line or point cloud, to tell when its shadow changes. */
export class Caster {
  readonly object: Mesh;
  /** In world space; infinite where nothing on the CPU says where the vertices are. */
  bounds = new Box3();
  layersMask = 0;
  clipping = UNCLIPPED;
  /** The allowance that `bounds` were measured with. */
  strayMetres = 0;
  /** The part of it that went into them. */
  slackMetres = 0;
  /** It belongs in an overlay, not in a cache. */
  dynamic = false;
  /** A shader, a hook or the GPU can change it with no sign on the CPU. */
  volatile = false;
  /** A geometry, one material and a matrix are all there is to it, so it can be an instance of a merged draw. */
  mergeable = false;
  geometry: GeometrySource;
  materials: MaterialSource[] = [];
  seenAt = -1;
  changedAt = -Infinity;

  private readonly matrix = new Array<number>(16).fill(0.5);
  private readonly pose: Snapshot | null;
  private hooked = false;
  private count = 1;
  private geometryRevision = -1;
  private materialRevisions = -1;

  constructor(object: Mesh, sources: Sources) {
    this.object = object;
    this.geometry = sources.ofGeometry(object.geometry);
    this.geometry.casters++;
    this.pose = this.animated || isInstanced(object) || isBatched(object) ? new Snapshot() : null;
  }

  get animated(): boolean {
    return isSkinned(this.object) || Boolean(this.object.morphTargetInfluences?.length);
  }

  /** Compares the object with what was remembered, and remembers it anew. Runs for every caster on every frame. */
  inspect(scan: number, sources: Sources, clipping: number): CasterCause | null {
    const { object } = this;
    let cause: CasterCause | null = null;
    if (this.layersMask !== object.layers.mask) {
      this.layersMask = object.layers.mask;
      cause = 'layers';
    }
    if (this.clipping !== clipping) {
      this.clipping = clipping;
      cause = 'clipping';
    }
    if (this.count !== object.count || this.hooked !== isHooked(object)) {
      this.count = object.count;
      this.hooked = isHooked(object);
      cause = 'instances';
    }
    if (this.materialsChanged(scan, sources)) cause = 'material';
    if (this.geometry.geometry !== object.geometry) {
      this.geometry.casters--;
      this.geometry = sources.ofGeometry(object.geometry);
      this.geometry.casters++;
      this.geometryRevision = -1;
    }
    if (this.geometryRevision !== this.geometry.refresh(scan)) {
      this.geometryRevision = this.geometry.revision;
      cause = 'geometry';
    }
    if (cause)
      this.volatile = this.hooked || this.geometry.volatile || this.materials.some((source) => source.volatile);
    if (this.pose) {
      if (notePose(this.pose, object)) this.volatile = true;
      if (this.pose.changed()) cause = this.animated ? 'deformation' : 'instances';
    } else if (object.morphTargetInfluences) {
      // Morph targets that came after the first look have no snapshot to be compared with.
      this.volatile = true;
    }
    return this.moved() ? 'transform' : cause;
  }

  /** Replaces `bounds`, so that a change can keep the old box. */
  measure(strayMetres: number): void {
    const { object } = this;
    this.strayMetres = strayMetres;
    this.mergeable = this.isSimpleMesh();
    if (!this.mergeable || this.materials[0].plainSide === null) this.geometry.watchAll();
    const deforms = this.materials.some((source) => source.deforms);
    const placedByGpu =
      this.geometry.volatile || (isInstanced(object) && 'isStorageInstancedBufferAttribute' in object.instanceMatrix);
    if (placedByGpu || (deforms && !object.frustumCulled)) {
      this.bounds = new Box3(new Vector3().setScalar(-Infinity), new Vector3().setScalar(Infinity));
      return;
    }
    local.copy(this.geometry.boundsLocal);
    // A sphere wider than three would compute is the app's word on where a shader may put the vertices.
    const sphere = object.geometry.boundingSphere;
    const declared = deforms && sphere !== null && sphere.radius > 0.501 * local.getSize(size).length();
    if (declared) local.union(sphere.getBoundingBox(new Box3()));
    local.expandByScalar(Math.max(0, ...this.materials.map((source) => source.displacement)));
    this.bounds = posedBounds(object, local, new Box3());
    this.slackMetres = deforms && !declared ? strayMetres : 0;
    this.bounds.expandByScalar(this.slackMetres);
    if (Number.isNaN(this.bounds.getSize(size).length())) this.bounds.makeEmpty();
  }

  /** Follows a world whose coordinates have all had `offset` subtracted. */
  rebase(offset: Vector3): void {
    this.bounds = this.bounds.clone().translate(size.copy(offset).negate());
    for (let axis = 0; axis < 3; axis++) this.matrix[12 + axis] -= offset.getComponent(axis);
  }

  private isSimpleMesh(): boolean {
    const { object, materials } = this;
    const { geometry, material } = object;
    if (!('isMesh' in object) || this.pose || this.hooked || this.count !== 1 || this.clipping !== UNCLIPPED)
      return false;
    if (Array.isArray(material) || materials.length !== 1 || !material.visible || !material.allowOverride) return false;
    if ('isInstancedBufferGeometry' in geometry || geometry.indirect || object.morphTargetInfluences) return false;
    // three turns a mirrored mesh's faces round, which it can do only for a whole draw.
    return object.matrixWorld.determinant() > 0;
  }

  private moved(): boolean {
    const now = this.object.matrixWorld.elements;
    const then = this.matrix;
    let drift = 0;
    for (let i = 0; i < 15; i++) drift += Math.abs(now[i] - then[i]);
    if (drift <= STILL_METRES) return false;
    for (let i = 0; i < 15; i++) then[i] = now[i];
    return true;
  }

  private materialsChanged(scan: number, sources: Sources): boolean {
    const current: Material | Material[] = this.object.material;
    const same = Array.isArray(current)
      ? current.length === this.materials.length && current.every((each, i) => each === this.materials[i].material)
      : this.materials.length === 1 && this.materials[0].material === current;
    if (!same) this.materials = [current].flat().flatMap((material) => (material ? sources.ofMaterial(material) : []));
    let revisions = 0;
    for (let i = 0; i < this.materials.length; i++) revisions += this.materials[i].refresh(scan);
    const changed = !same || revisions !== this.materialRevisions;
    this.materialRevisions = revisions;
    return changed;
  }
}
