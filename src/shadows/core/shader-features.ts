import type { LightShadow } from 'three/webgpu';

const WATCHED = ['radius', 'normalBias'] as const;

/** A node may be created while the one that it replaces is still attached. */
const listeners = new WeakMap<LightShadow, Set<() => void>>();

/** Calls `listener` as the app assigns to those properties: a render hook is too late for its first object's shader. */
function watch(shadow: LightShadow, listener: () => void): () => void {
  const all = listeners.get(shadow) ?? new Set();
  listeners.set(shadow, all);
  for (const name of all.size === 0 ? WATCHED : []) {
    let value = shadow[name];
    const set = (given: number): void => {
      value = given;
      for (const each of all) each();
    };
    Object.defineProperty(shadow, name, { get: () => value, set, enumerable: true, configurable: true });
  }
  all.add(listener);
  return () => {
    all.delete(listener);
    for (const name of all.size === 0 ? WATCHED : [])
      Object.defineProperty(shadow, name, { value: shadow[name], writable: true });
  };
}

/** Code that shaders leave out until a setting calls for it. It then stays, so a slider rebuilds them only once. */
export class ShaderFeatures {
  readonly release: () => void;
  private readonly built = new Set<string>();
  private readonly leftOut = new Map<string, () => boolean>();
  private readonly rebuild: () => void;

  constructor(shadow: LightShadow, rebuild: () => void) {
    this.rebuild = rebuild;
    this.release = watch(shadow, () => this.review());
  }

  /** Whether the shader being built is to have a feature. */
  has(name: string, isWanted: () => boolean): boolean {
    if (isWanted()) this.built.add(name);
    if (!this.built.has(name)) this.leftOut.set(name, isWanted);
    return this.built.has(name);
  }

  /** Call when a setting has changed. */
  review(): void {
    if (![...this.leftOut.values()].some((isWanted) => isWanted())) return;
    this.leftOut.clear();
    this.rebuild();
  }
}
