import type { BufferGeometry, Material, Mesh, Object3D } from 'three/webgpu';
import type { Survivors } from '../../../model/evidence/lifecycle.ts';
import { threshold } from '../../../model/thresholds.ts';
import { passBegun } from '../../renderer/passes.ts';
import type { RendererProbe } from '../../renderer/probe.ts';
import { currentPurpose, purposeOf } from '../../renderer/render-calls.ts';
import { liveResources, type ResourceInfo, resourceCreated } from '../../renderer/resources.ts';
import { builtShadowNode } from '../../renderer/shadow-terms.ts';
import { timeline } from '../../runtime/records.ts';
import { materialsOf } from '../../three/caster-state.ts';
import { asCsm, type ShadowLight } from '../../three/internals.ts';
import { lightNameOf, nameOf } from '../../three/scene-graph.ts';

export type Growth = Omit<Survivors, 'place'> & { stack?: string; isContent: boolean };

const LEAST_SURVIVORS = threshold('lifecycle.leastSurvivors');

interface Origin {
  object?: Object3D;
  geometry?: BufferGeometry;
  material?: Material;
  /** Whether the object was in its first frame in that kind of pass. */
  isFirstUse?: boolean;
  isShadowMap?: boolean;
  light?: ShadowLight;
}

interface Pile {
  stockDefect: Survivors['stockDefect'];
  infos: Set<ResourceInfo>;
}

export function bytesOf(infos: Iterable<ResourceInfo>): number {
  let bytes = 0;
  for (const info of infos) bytes += info.bytes;
  return bytes;
}

function sortOf(info: ResourceInfo, origin: Origin | undefined): Survivors['sort'] {
  if (info.kind === 'texture') return origin?.isShadowMap ? 'shadow map' : 'texture';
  return info.holdsUniforms ? 'uniform buffer' : 'buffer';
}

function exampleOf(info: ResourceInfo): string {
  const shape = info.kind === 'texture' ? `${info.width}x${info.height} ${info.format}` : `${info.bytes} bytes`;
  return info.label ? `${shape} "${info.label}"` : shape;
}

/** Knows for whom each texture and buffer was made, and which sorts of them pile up. */
export class Ledger {
  private readonly origins = new WeakMap<ResourceInfo, Origin>();
  private readonly stocks: Map<string, Pile>[] = [];
  private readonly disposed = new WeakSet<object>();

  constructor(probe: RendererProbe) {
    let drawing: Origin = {};
    const firstFrames = { picture: new WeakMap(), shadow: new WeakMap(), contact: new WeakMap() };
    const noteDisposal = ({ target }: { target: object }): void => void this.disposed.add(target);
    probe.watchObjects((object, geometry, material, work) => {
      const outer = drawing;
      const firstFrame = firstFrames[currentPurpose().role];
      if (!firstFrame.has(object)) firstFrame.set(object, timeline.serial);
      const isFirstUse = firstFrame.get(object) === timeline.serial;
      // The background and full-screen passes have materials that the scene cannot reach.
      drawing = { object, geometry, material: object.parent ? material : undefined, isFirstUse };
      material.addEventListener('dispose', noteDisposal);
      geometry.addEventListener('dispose', noteDisposal);
      work();
      drawing = outer;
    });
    resourceCreated.listen((info) => this.origins.set(info, drawing));
    passBegun.listen((pass) => {
      const { role, light } = purposeOf(pass);
      if (role !== 'picture')
        for (const { info } of pass.attachments) this.origins.set(info, { isShadowMap: true, light });
    });
  }

  /**
   * Notes what is alive now. It is sorted at once, as whether a thing has been disposed changes with time. It leaves
   * out what an object that is older than `firstNewId` needs to be drawn at all: three uploads a model when it is first
   * seen, and that is no leak. With `excusesScene`, the same goes for any object that is still in the scene.
   */
  takeStock(scene: Object3D, firstNewId: number, excusesScene = false): void {
    const inUse = new Set<object | undefined>();
    scene.traverse((object) => {
      inUse.add(object);
      for (const material of materialsOf(object as Mesh)) inUse.add(material);
    });
    const stock = new Map<string, Pile>();
    for (const info of liveResources) {
      const origin = this.origins.get(info);
      const user = origin?.isFirstUse ? origin.object : undefined;
      if (user && (user.id < firstNewId || (excusesScene && inUse.has(user)))) continue;
      const stockDefect = this.stockDefect(info, origin, inUse);
      const key = [sortOf(info, origin), stockDefect].join();
      if (!stock.has(key)) stock.set(key, { stockDefect, infos: new Set() });
      stock.get(key)?.infos.add(info);
    }
    this.stocks.push(stock);
  }

  /**
   * The sorts that grew over the last `laps` stock-takings. What merely replaced something alike is no growth. With a
   * `stride`, a lap is that many of them, and a sort must grow steadily: a pool or a cache fills ever more slowly.
   */
  growthOver(laps: number, stride?: number): Growth[] {
    const ends = Array.from(
      { length: laps + 1 },
      (_, lap) => this.stocks[this.stocks.length - 1 - (laps - lap) * (stride ?? 1)],
    );
    const [earlier, previous, now] = [ends[0], ends[laps - 1], ends[laps]];
    return [...now].flatMap(([key, { stockDefect, infos }]) => {
      const old = earlier.get(key)?.infos ?? new Set();
      const [count, bytes] = [infos.size - old.size, bytesOf(infos) - bytesOf(old)];
      if (count < LEAST_SURVIVORS || bytes <= 0) return [];
      const counts = ends.map((stock) => stock.get(key)?.infos.size ?? 0);
      const leastGain = Math.min(...counts.slice(1).map((each, lap) => each - counts[lap]));
      if (stride && leastGain < (threshold('lifecycle.steadyShare') * count) / laps) return [];
      // What the last lap made may still be in use, so one that has outlived a lap is the better example.
      const hasLasted = (info: ResourceInfo): number => Number(previous.get(key)?.infos.has(info) ?? false);
      const [largest] = [...infos]
        .filter((info) => !old.has(info))
        .sort((a, b) => hasLasted(b) - hasLasted(a) || b.bytes - a.bytes);
      const origin = this.origins.get(largest);
      return {
        sort: sortOf(largest, origin),
        example: exampleOf(largest),
        owner: origin?.light ? lightNameOf(origin.light) : origin?.object && nameOf(origin.object),
        stockDefect,
        stack: largest.stack,
        isContent: Boolean(origin?.isFirstUse && origin.object?.parent),
        countPerLap: count / laps,
        bytesPerLap: bytes / laps,
      };
    });
  }

  private stockDefect(info: ResourceInfo, origin: Origin | undefined, inUse: Set<unknown>): Survivors['stockDefect'] {
    const { light, object, geometry, material } = origin ?? {};
    const sort = sortOf(info, origin);
    if (light && asCsm(builtShadowNode(light))) return 'csm';
    if (sort === 'buffer' && geometry && this.disposed.has(geometry)) return 'geometry';
    if (sort === 'buffer' && geometry && !material && !object?.parent) return 'own-mesh';
    const isAbandoned = material && !this.disposed.has(material) && !inUse.has(material);
    return sort === 'uniform buffer' && !isAbandoned ? 'uniforms' : undefined;
  }
}
