import {
  BackSide,
  Box3,
  type BufferAttribute,
  type BufferGeometry,
  DoubleSide,
  DynamicDrawUsage,
  FrontSide,
  type InterleavedBufferAttribute,
  type Material,
  type Node,
  type Side,
  type Texture,
} from 'three/webgpu';
import { inputsOf } from './node-inputs.ts';
import { Snapshot } from './snapshot.ts';

/** What three's shadow pass reads of a material, beyond the base class. */
export interface CasterMaterial extends Material {
  alphaTestNode?: Node | null;
  map?: Texture | null;
  alphaMap?: Texture | null;
  displacementMap?: Texture | null;
  displacementScale?: number;
  displacementBias?: number;
}

const MOVING_NODES = ['positionNode', 'castShadowPositionNode', 'vertexNode', 'geometryNode', 'depthNode'];
const CUTTING_NODES = ['maskNode', 'maskShadowNode', 'castShadowNode'];
const ALPHA_NODES = ['colorNode', 'opacityNode', 'alphaTestNode'];

/** The faces that three draws into a map, for each side that a material shows. */
const SHADOW_SIDES = { [FrontSide]: BackSide, [BackSide]: FrontSide, [DoubleSide]: DoubleSide };

/** Whether the material discards fragments by their alpha. */
export const testsAlpha = ({ alphaTest, alphaTestNode, alphaHash }: CasterMaterial): boolean =>
  alphaTest > 0 || Boolean(alphaTestNode) || alphaHash;

/** Notes an attribute's content. Returns whether the GPU writes it, out of the CPU's sight. */
export function noteAttribute(snapshot: Snapshot, attribute: BufferAttribute | InterleavedBufferAttribute): boolean {
  const buffer = 'isInterleavedBufferAttribute' in attribute ? attribute.data : attribute;
  snapshot.note(attribute).note(buffer.version);
  // three uploads such a buffer on every frame, so an app need not raise its version.
  if (buffer.usage === DynamicDrawUsage) {
    const { array } = buffer;
    const words = new Int32Array(array.buffer, array.byteOffset & ~3, array.byteLength >> 2);
    let hash = 0;
    for (let i = 0; i < words.length; i++) hash = Math.imul(hash ^ words[i], 0x01000193) ^ (hash >>> 15);
    snapshot.note(hash);
  }
  return 'isStorageBufferAttribute' in attribute || 'isStorageInstancedBufferAttribute' in attribute;
}

function noteTexture(snapshot: Snapshot, texture: Texture | null | undefined): boolean {
  snapshot.note(texture);
  if (!texture) return false;
  const { offset, repeat, center } = texture;
  snapshot.note(texture.version).note(texture.rotation).note(texture.channel);
  snapshot.note(offset.x).note(offset.y).note(repeat.x).note(repeat.y).note(center.x).note(center.y);
  if (!texture.matrixAutoUpdate) for (const element of texture.matrix.elements) snapshot.note(element);
  return texture.isRenderTargetTexture || 'isVideoTexture' in texture || 'isStorageTexture' in texture;
}

/** A geometry or material, examined once a scan however many casters share it. */
abstract class Source {
  /** Rises whenever the depth that it draws may have changed. */
  revision = 0;
  /** It can change with no sign on the CPU. */
  volatile = false;
  protected readonly snapshot = new Snapshot();
  private scan = -1;

  refresh(scan: number): number {
    if (this.scan !== scan) {
      this.scan = scan;
      if (this.examine()) this.revision++;
    }
    return this.revision;
  }

  /** Returns whether anything has changed. */
  protected abstract examine(): boolean;
}

export class GeometrySource extends Source {
  readonly geometry: BufferGeometry;
  /** The casters that have it now. */
  casters = 0;
  /** Three for each triangle that it draws. */
  corners = 0;
  private readonly box = new Box3();
  private boxRevision = -1;
  /** A material or a skeleton reads more of it than its positions. */
  private isShaded = false;
  private readonly plain = { position: null as unknown, index: null as unknown, versions: 0, start: 0, count: 0 };

  constructor(geometry: BufferGeometry) {
    super();
    this.geometry = geometry;
  }

  /** Measured here, since `geometry.boundingBox` goes stale when an app edits vertices. Includes morph targets. */
  get boundsLocal(): Box3 {
    if (this.boxRevision !== this.revision) {
      this.boxRevision = this.revision;
      const authored = this.geometry.boundingBox;
      this.geometry.boundingBox = this.box.makeEmpty();
      this.geometry.computeBoundingBox();
      this.geometry.boundingBox = authored;
    }
    return this.box;
  }

  /** From now on its other attributes are watched too. */
  watchAll(): void {
    this.isShaded = true;
  }

  protected examine(): boolean {
    return (this.isShaded || !this.isPlainlyUnchanged()) && this.examineAll();
  }

  /** The look that most geometries get on every frame. It reads only what a plain material's depth comes from. */
  private isPlainlyUnchanged(): boolean {
    const { geometry, plain } = this;
    const { index, drawRange, indirect } = geometry;
    const position = geometry.attributes.position as BufferAttribute | undefined;
    const buffer = (position as { data?: BufferAttribute } | undefined)?.data ?? position;
    if (!buffer || indirect || buffer.usage === DynamicDrawUsage || index?.usage === DynamicDrawUsage) return false;
    const versions = buffer.version + (index?.version ?? 0);
    const isSame = plain.position === position && plain.index === index && plain.versions === versions;
    if (isSame && plain.start === drawRange.start && plain.count === drawRange.count) return true;
    Object.assign(plain, { position, index, versions, ...drawRange });
    return false;
  }

  private examineAll(): boolean {
    const { geometry, snapshot } = this;
    this.volatile = Boolean(geometry.indirect);
    for (const name in geometry.attributes) {
      if (noteAttribute(snapshot, geometry.attributes[name])) this.volatile = true;
    }
    if (geometry.index && noteAttribute(snapshot, geometry.index)) this.volatile = true;
    snapshot.note(geometry.drawRange.start).note(geometry.drawRange.count).note(Reflect.get(geometry, 'instanceCount'));
    const available = (geometry.index ?? geometry.attributes.position)?.count ?? 0;
    const drawn = Math.min(geometry.drawRange.count, available - geometry.drawRange.start);
    this.corners = Math.max(drawn - (drawn % 3), 0);
    for (const group of geometry.groups) snapshot.note(group.start).note(group.count).note(group.materialIndex);
    return snapshot.changed();
  }
}

export class MaterialSource extends Source {
  readonly material: CasterMaterial;
  /** A shader moves its vertices. */
  deforms = false;
  /** The farthest that a displacement map moves a vertex, in local units. */
  displacement = 0;
  /** The faces that it draws, if that is all that its shadow takes from it. */
  plainSide: Side | null = null;
  private readonly cutters = new Snapshot();
  private cutterInputs: { value: unknown }[] | null = [];

  constructor(material: Material) {
    super();
    this.material = material;
  }

  protected examine(): boolean {
    const { material, snapshot } = this;
    const nodesOf = (names: string[]): Node[] => names.flatMap((name) => Reflect.get(material, name) ?? []);
    snapshot.note(material.version).note(material.visible).note(material.side).note(material.shadowSide);
    snapshot.note(material.alphaTest).note(material.alphaHash).note(material.allowOverride);
    const byAlpha = testsAlpha(material);
    if (byAlpha) snapshot.note(material.opacity).note(material.vertexColors);
    const movers = nodesOf(MOVING_NODES);
    const cutters = nodesOf(byAlpha ? [...CUTTING_NODES, ...ALPHA_NODES] : CUTTING_NODES);
    for (const node of [...movers, ...cutters]) snapshot.note(node);
    this.deforms = movers.length > 0;
    this.volatile = !this.noteCutters(cutters) || this.deforms;

    for (const map of byAlpha ? [material.map, material.alphaMap] : []) {
      if (noteTexture(snapshot, map)) this.volatile = true;
    }
    const { displacementMap, displacementScale = 0, displacementBias = 0 } = material;
    if (noteTexture(snapshot, displacementMap)) this.volatile = true;
    if (displacementMap) snapshot.note(displacementScale).note(displacementBias);
    this.displacement = displacementMap ? Math.abs(displacementScale) + Math.abs(displacementBias) : 0;
    // A colour node may discard, and three runs it in the shadow pass.
    const shaped =
      this.deforms || byAlpha || cutters.length > 0 || displacementMap || Reflect.get(material, 'colorNode');
    this.plainSide = shaped ? null : (material.shadowSide ?? SHADOW_SIDES[material.side]);
    return snapshot.changed();
  }

  /** Notes what the nodes that cut holes read. Returns false if that cannot be known. */
  private noteCutters(nodes: Node[]): boolean {
    for (const node of nodes) this.cutters.note(node);
    if (this.cutters.changed()) this.cutterInputs = inputsOf(nodes);
    let known = this.cutterInputs !== null;
    for (const { value } of this.cutterInputs ?? []) {
      const { isTexture, toArray } = Object(value) as { isTexture?: boolean; toArray?(): number[] };
      if (isTexture) known = !noteTexture(this.snapshot, value as Texture) && known;
      else for (const part of toArray?.call(value) ?? [value]) this.snapshot.note(part);
    }
    return known;
  }
}

/** One record for each geometry and material, for as long as the app keeps it. */
export class Sources {
  private readonly geometries = new WeakMap<BufferGeometry, GeometrySource>();
  private readonly materials = new WeakMap<Material, MaterialSource>();

  ofGeometry(geometry: BufferGeometry): GeometrySource {
    const source = this.geometries.get(geometry) ?? new GeometrySource(geometry);
    this.geometries.set(geometry, source);
    return source;
  }

  ofMaterial(material: Material): MaterialSource {
    const source = this.materials.get(material) ?? new MaterialSource(material);
    this.materials.set(material, source);
    return source;
  }
}
