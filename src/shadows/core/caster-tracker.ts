import {
  Box3,
  type Camera,
  type ClippingGroup,
  type Frustum,
  type LOD,
  type Mesh,
  type Object3D,
  type Vector3,
} from 'three/webgpu';
import { Caster, type CasterCause } from './caster.ts';
import { CasterIndex } from './caster-index.ts';
import { posedBounds } from './caster-pose.ts';
import { Sources } from './caster-sources.ts';
import { ClippingStamps, UNCLIPPED } from './clipping.ts';

/** `static` promises that nothing in a subtree changes; `dynamic` keeps a subtree out of the cache. */
export type CasterHint = 'static' | 'dynamic' | 'auto';

/** Hiding an object, a switch of LOD and turning `castShadow` off are all removals. */
export type ChangeCause = CasterCause | 'arrival' | 'removal' | 'settled' | 'hint';

export interface CasterState {
  bounds: Box3;
  dynamic: boolean;
  layersMask: number;
}

export interface CasterChange {
  caster: Caster;
  cause: ChangeCause;
  before: CasterState | null;
  after: CasterState | null;
}

/** The casters under one root, in the order of the last walk: an unchanged scene needs no look-ups. */
interface Scope {
  casters: Caster[];
  /** Those that receive shadows and cast none. */
  receivers: Mesh[];
  stale: boolean;
  seenAt: number;
  clipping: number;
}

const newScope = (): Scope => ({ casters: [], receivers: [], stale: true, seenAt: -1, clipping: UNCLIPPED });
const stateOf = ({ bounds, dynamic, layersMask }: Caster): CasterState => ({ bounds, dynamic, layersMask });
const isDrawable = (object: Object3D): object is Mesh =>
  'isMesh' in object || 'isLine' in object || 'isPoints' in object || 'isSprite' in object;

/** Finds a scene's casters, and what has changed about them since the last scan. */
export class CasterTracker {
  readonly casters = new Map<Object3D, Caster>();
  readonly dynamic = new Set<Caster>();
  /** How far a shader is taken to carry a vertex, where the app has not said. */
  strayMetres = 0;
  private still = new CasterIndex<Caster>();
  private readonly sources = new Sources();
  private readonly stamps = new ClippingStamps();
  private readonly hints = new WeakMap<Object3D, CasterHint>();
  private readonly generations = new WeakMap<Object3D, number>();
  private readonly chunks = new Map<Object3D, Scope>();
  private readonly root = newScope();
  private readonly settleScans: number;
  private readonly accepts: (object: Object3D) => boolean;
  private anyHints = false;
  private scanId = 0;
  private cursor = 0;
  /** The stamp of the planes around the object being walked. */
  private clipping = UNCLIPPED;
  private changes: CasterChange[] = [];
  private displaced: Caster[] = [];

  /**
   * @param settleScans A caster that changes twice within this many scans is dynamic, until it rests for as many.
   * @param accepts Returns false for a subtree that never casts.
   */
  constructor(settleScans: number, accepts: (object: Object3D) => boolean = () => true) {
    this.settleScans = settleScans;
    this.accepts = accepts;
  }

  hint(object: Object3D, hint: CasterHint): void {
    this.anyHints = true;
    this.hints.set(object, hint);
    for (let above: Object3D | null = object; above; above = above.parent) this.reopen(above);
  }

  /** Makes `root` static, and looks into it again whenever `generation` differs from the last one given. */
  setChunk(root: Object3D, generation: number): void {
    if (this.hints.get(root) === 'static' && this.generations.get(root) === generation) return;
    this.generations.set(root, generation);
    this.hint(root, 'static');
  }

  reopenChunks(): void {
    for (const chunk of this.chunks.values()) chunk.stale = true;
  }

  /** Lets go of every object. The next scan finds them all anew. */
  clear(): void {
    for (const { geometry } of this.casters.values()) geometry.casters = 0;
    for (const collection of [this.casters, this.dynamic, this.chunks]) collection.clear();
    Object.assign(this.root, newScope());
    this.still = new CasterIndex();
    this.changes = [];
  }

  /** World matrices must be current. `camera` chooses the levels of detail. */
  scan(scene: Object3D, camera: Camera): CasterChange[] {
    this.scanId++;
    this.changes = [];
    this.walkScope(this.root, [scene], 'auto', camera);
    for (const [object, chunk] of this.chunks) {
      if (chunk.seenAt === this.scanId) continue;
      this.displaced = this.displaced.concat(chunk.casters);
      this.chunks.delete(object);
    }
    for (const caster of this.displaced) if (caster.seenAt !== this.scanId) this.remove(caster);
    this.displaced = [];
    // Those left are inside static subtrees, and dynamic by their nature or their own hint.
    for (const caster of this.dynamic)
      if (caster.seenAt !== this.scanId) this.examine(caster, 'dynamic', caster.clipping);
    return this.changes;
  }

  /** Holds the casters and receivers of the last scan, as the CPU has them: before any shader moves them. */
  extent(): Box3 {
    const [extent, part, local] = [new Box3(), new Box3(), new Box3()];
    for (const { bounds, slackMetres } of this.casters.values()) {
      if (Number.isFinite(bounds.min.x)) extent.union(part.copy(bounds).expandByScalar(-slackMetres));
    }
    for (const object of [this.root, ...this.chunks.values()].flatMap(({ receivers }) => receivers)) {
      const geometry = this.sources.ofGeometry(object.geometry);
      geometry.refresh(this.scanId);
      extent.union(posedBounds(object, local.copy(geometry.boundsLocal), part));
    }
    return extent;
  }

  rebase(offset: Vector3): void {
    for (const caster of this.casters.values()) caster.rebase(offset);
    this.still.rebase(offset);
  }

  /** The casters that reach into a frustum: the moving ones, the still ones, or both. */
  within(frustum: Frustum, moving?: boolean): Caster[] {
    const found = moving ? [] : this.still.within(frustum);
    for (const caster of moving === false ? [] : this.dynamic) {
      if (frustum.intersectsBox(caster.bounds) && !caster.bounds.isEmpty()) found.push(caster);
    }
    return found;
  }

  private reopen(object: Object3D): void {
    const chunk = this.chunks.get(object);
    if (chunk) chunk.stale = true;
  }

  private walkScope(scope: Scope, objects: Object3D[], hint: CasterHint, camera: Camera): void {
    const outerCursor = this.cursor;
    this.cursor = 0;
    scope.receivers.length = 0;
    for (const object of objects) this.walk(object, scope, hint, camera);
    for (const caster of scope.casters.splice(this.cursor)) this.displaced.push(caster);
    scope.stale = false;
    scope.clipping = this.clipping;
    this.cursor = outerCursor;
  }

  private walk(object: Object3D, scope: Scope, inherited: CasterHint, camera: Camera): void {
    if (!object.visible || !this.accepts(object)) return;
    const hint = (this.anyHints && this.hints.get(object)) || inherited;
    if (hint === 'static' && scope === this.root) {
      const chunk = this.chunks.get(object) ?? newScope();
      this.chunks.set(object, chunk);
      chunk.seenAt = this.scanId;
      if (chunk.stale || chunk.clipping !== this.clipping) this.walkScope(chunk, [object], hint, camera);
      return;
    }
    if (object.castShadow) this.visit(object, scope, hint);
    else if (object.receiveShadow && isDrawable(object)) scope.receivers.push(object);
    const { children } = object;
    if (children.length === 0) return;
    if ('isLOD' in object && (object as LOD).autoUpdate) (object as LOD).update(camera);
    const { clipping } = this;
    if ('isClippingGroup' in object) this.clipping = this.stamps.under(object as ClippingGroup, clipping);
    for (let i = 0; i < children.length; i++) this.walk(children[i], scope, hint, camera);
    this.clipping = clipping;
  }

  private visit(object: Object3D, scope: Scope, hint: CasterHint): void {
    let caster: Caster | undefined = scope.casters[this.cursor];
    if (caster?.object !== object) {
      if (!isDrawable(object)) return;
      if (caster) this.displaced.push(caster);
      caster = this.casters.get(object) ?? new Caster(object, this.sources);
      this.casters.set(object, caster);
      scope.casters[this.cursor] = caster;
    }
    this.cursor++;
    this.examine(caster, hint, this.clipping);
  }

  private examine(caster: Caster, hint: CasterHint, clipping: number): void {
    const { scanId } = this;
    const arrived = caster.seenAt < 0;
    const { layersMask } = caster;
    caster.seenAt = scanId;
    const seen = caster.inspect(scanId, this.sources, clipping);
    if (!seen && !caster.dynamic && !caster.volatile && hint !== 'dynamic') return;

    const cause = seen ?? (caster.volatile && hint !== 'static' ? 'deformation' : null);
    // One edit is repaired in the cache; only a second one soon after is worth an overlay.
    const restless = scanId - caster.changedAt <= this.settleScans && (cause !== null || caster.dynamic);
    const dynamic = hint === 'dynamic' || caster.animated || (hint === 'auto' && (caster.volatile || restless));
    if (!cause && dynamic === caster.dynamic) return;

    const before = arrived ? null : { ...stateOf(caster), layersMask };
    if (cause && !arrived) caster.changedAt = scanId;
    if (seen || caster.strayMetres !== this.strayMetres) caster.measure(this.strayMetres);
    caster.dynamic = dynamic;
    this.dynamic[dynamic ? 'add' : 'delete'](caster);
    this.still[dynamic ? 'delete' : 'set'](caster);
    const reclassified = dynamic ? 'hint' : 'settled';
    this.changes.push({ caster, cause: arrived ? 'arrival' : (cause ?? reclassified), before, after: stateOf(caster) });
  }

  private remove(caster: Caster): void {
    if (!this.casters.delete(caster.object)) return;
    caster.geometry.casters--;
    this.still.delete(caster);
    this.dynamic.delete(caster);
    this.changes.push({ caster, cause: 'removal', before: stateOf(caster), after: null });
  }
}
