import { Fn, float, If, vec3 } from 'three/tsl';
import { type Camera, MathUtils, type Node, type NodeBuilder, type NodeFrame, ShadowBaseNode } from 'three/webgpu';
import { Attachment } from '../core/attachment.ts';
import type { CacheListener } from '../core/commit-log.ts';
import type { RenderFrame } from '../core/host.ts';
import { rebindOnChange } from '../core/rebinding.ts';
import { createReceiver, shadowTerm } from '../core/receiver.ts';
import type { Schema } from '../core/schema.ts';
import { vectorUniform } from '../core/uniforms.ts';
import type { ShadowDescription } from '../description.ts';
import { ContactDepthNode } from './contact-depth-node.ts';
import type { LightMaps, ShadowLight } from './light-maps.ts';
import { checkedMapSize, resolveSettings, savedOptions, saveOptions, type VisibilitySettings } from './settings.ts';
import { formatStatus, type ShadowStatus } from './status.ts';

/** Options that are not settings of the node's own. */
export interface NodeOptions {
  /** Texels along a map's side. It is written to `light.shadow.mapSize`, which is then followed. */
  mapSize?: number;
  /** The largest filter radius, in texels. It is written to `light.shadow.radius`, which is then followed. */
  radius?: number;
  /** Receives the commit log. */
  onRecord?: CacheListener;
}

/** What makes one kind of node. */
export interface NodeKind<OfLight extends ShadowLight, Settings extends VisibilitySettings> {
  name: string;
  lightType: 'DirectionalLight' | 'SpotLight' | 'PointLight';
  /** The status line's word for its maps. */
  noun: string;
  /** Absent: the light's own. */
  mapSize?: number;
  schema: Schema<Settings>;
  Maps: new (nodeName: string, light: OfLight, settings: Settings) => LightMaps<OfLight, Settings>;
}

let unshadowed = false;

/** Runs `capture`, such as an environment probe's renders, with these nodes' shadows off. No map is touched. */
export function withoutShadows<Result>(capture: () => Result): Result {
  const outer = unshadowed;
  unshadowed = true;
  try {
    return capture();
  } finally {
    unshadowed = outer;
  }
}

/** One light's visibility term: its maps times the contact march. */
export class VisibilityNode<OfLight extends ShadowLight, Settings extends VisibilitySettings> extends ShadowBaseNode {
  /** View state. It takes effect at the next render, is never saved, and dirties no map. Only cascades have a tint. */
  readonly view = { tint: false, contact: true };
  readonly #kind: NodeKind<OfLight, Settings>;
  readonly #maps: LightMaps<OfLight, Settings>;
  readonly #attachment: Attachment;
  readonly #surface = createReceiver();
  /** The shadow's intensity, the tint's, the length of the contact march, and the tangent of the light's spread. */
  readonly #controls = vectorUniform((camera) => {
    if (unshadowed) return [];
    const hasDepth = this.#maps.shared?.contactDepth.lensOf(camera);
    const spread = Math.tan(MathUtils.degToRad(this.settings.lightAngle) / 2);
    return [this.#maps.light.shadow.intensity, Number(this.view.tint), hasDepth ? this.#contactMetres() : 0, spread];
  });
  readonly #contact = new ContactDepthNode(this.#controls.z, (frame) => {
    if (!this.#mayDraw(frame)) return false;
    if (this.#contactMetres() > 0) this.#maps.shared?.contactDepth.updateIn(frame);
  });
  #options: object;

  constructor(kind: NodeKind<OfLight, Settings>, light: OfLight, options?: NodeOptions) {
    if (!light || !(`is${kind.lightType}` in light)) {
      throw new TypeError(`${kind.name}: the first argument must be a ${kind.lightType}, not ${light?.type ?? light}.`);
    }
    const saved = options ? undefined : savedOptions(light);
    const { mapSize = saved ? undefined : kind.mapSize, radius, onRecord, ...rest } = options ?? {};
    const settings = resolveSettings(kind.name, kind.schema, saved ?? rest);
    if (mapSize !== undefined) checkedMapSize(kind.name, mapSize);
    if (radius !== undefined && !(radius >= 0))
      throw new RangeError(`${kind.name}: radius must be 0 or more texels, not ${radius}.`);
    super(light);

    this.#kind = kind;
    this.#options = saved ?? rest;
    this.#maps = new kind.Maps(kind.name, light, settings);
    this.#maps.log.listener = onRecord;
    this.#attachment = new Attachment(light, this, { mapSize, radius });
    saveOptions(light, this.#options);
  }

  /** The options, with defaults filled in. */
  get settings(): Readonly<Settings> {
    return this.#maps.settings;
  }

  /** Changes settings, here and in what the light saves. If one is refused, none changes. */
  configure(changes: Partial<Settings>): void {
    const options = { ...this.#options, ...changes };
    this.#maps.settings = resolveSettings(this.#kind.name, this.#kind.schema, options);
    this.#options = options;
    saveOptions(this.#maps.light, options);
    this.#attachment.features.review();
  }

  status(): ShadowStatus {
    const { settings, radiusTexels, light, work, shared } = this.#maps;
    return {
      ...work,
      filter: settings.lightAngle > 0 && radiusTexels > 0.5 && !('isPointLight' in light) ? 'PCSS' : 'PCF',
      radiusTexels,
      contactMetres: this.#contactMetres(),
      ...(shared?.contactDepth.work ?? { contactPasses: 0, contactDraws: 0 }),
    };
  }

  statusLine(): string {
    return formatStatus(this.#kind.noun, this.status());
  }

  describeShadow(camera: Camera): ShadowDescription {
    return this.#maps.describe(camera);
  }

  override setup(builder: NodeBuilder): Node | null {
    const { renderer } = builder;
    if (!renderer.shadowMap.enabled || this.#attachment.detached) return float(1);
    const stock = this.#attachment.noteBuild(builder);
    if (stock) return stock;
    const { contactDepth, contactMarch } = this.#maps.join(renderer);
    rebindOnChange(builder, (camera) => this.#maps.viewOf(camera)?.targets);
    rebindOnChange(builder, (camera) => contactDepth.viewOf(camera)?.targets);
    // Ahead of the contact node, so that looking for changes is timed with the maps.
    (builder as unknown as { addSequentialNode(node: Node): void }).addSequentialNode(this);

    const { features } = this.#attachment;
    const wide = features.has('wide', () => this.#maps.light.shadow.radius > 1);
    const spread = features.has('penumbra', () => this.settings.lightAngle > 0) ? this.#controls.w : undefined;
    const marches = features.has('march', () => this.settings.contactDistance > 0);
    return Fn(() => {
      this.setupShadowPosition(builder);
      const surface = this.#surface(builder);
      const sample = this.#maps.sample(surface, { builder, features: { wide, spread } });
      const visibility = sample.visibility.toVar();
      if (marches) {
        const marchMetres = float(this.#contact as unknown as Node<'float'>).toVar();
        If(contactMarch.shows(surface, marchMetres).and(visibility.greaterThan(0)), () => {
          visibility.mulAssign(contactMarch.visibility(builder, surface, sample, marchMetres));
        });
      }
      const term = shadowTerm(builder, visibility, this.#controls.x);
      const { tint } = sample;
      if (!tint) return term;
      const tinted = vec3(term as Node<'vec3'>).toVar();
      If(this.#controls.y.greaterThan(0), () => void tinted.mulAssign(tint()));
      return tinted;
    })();
  }

  override updateBefore(frame: NodeFrame): boolean | undefined {
    if (!this.#mayDraw(frame)) return false;
    this.#maps.updateIn(frame);
  }

  /** Frees everything, and gives the light back the shadow, map size and radius that it had. */
  override dispose(): void {
    this.#maps.leave('disposed');
    if (!this.#attachment.detach()) return;
    const { light } = this.#maps;
    if (savedOptions(light) === this.#options) saveOptions(light, undefined);
    super.dispose();
  }

  #contactMetres(): number {
    return this.view.contact ? this.settings.contactDistance : 0;
  }

  #mayDraw(frame: NodeFrame): frame is RenderFrame {
    return this.#attachment.mayDraw(frame) && !unshadowed;
  }
}
