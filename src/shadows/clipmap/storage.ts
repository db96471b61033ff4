import type { DepthTexture, Renderer } from 'three/webgpu';
import { copyDepthLayer } from '../core/backend.ts';
import { createDepthTarget, createDepthTexture, type DepthTarget } from '../core/depth-target.ts';
import type { Slot } from '../core/painter.ts';
import type { ClipmapSettings } from './options.ts';

/** three treats a texture of one layer as no array, so a single level takes the portable path. */
export const usesArray = ({ path, levels }: ClipmapSettings): boolean => path === 'array' && levels > 1;

/** One camera's depth textures. */
export class Storage {
  readonly size: number;
  readonly maps: DepthTarget[];
  /** The maps without their moving casters. Each is made when one first needs it. */
  private readonly backups = new Map<DepthTarget, DepthTexture>();
  private readonly renderer: Renderer;

  constructor(renderer: Renderer, settings: ClipmapSettings, size: number) {
    const { levels } = settings;
    this.renderer = renderer;
    this.size = size;
    this.maps = usesArray(settings)
      ? [createDepthTarget(renderer, 'ClipmapShadowDepth', size, size, levels)]
      : Array.from({ length: levels }, (_, level) => createDepthTarget(renderer, `ClipmapShadowDepth${level}`, size));
  }

  slot(level: number): Slot & { target: DepthTarget } {
    return this.maps.length > 1 ? { target: this.maps[level], layer: 0 } : { target: this.maps[0], layer: level };
  }

  /** Keeps a level as it is now, or brings back what was kept. */
  copy(level: number, way: 'save' | 'restore'): void {
    const { renderer, size } = this;
    const { target, layer } = this.slot(level);
    const map = target.depthTexture;
    const backup =
      this.backups.get(target) ?? createDepthTexture(renderer, `${map.name} backup`, size, size, target.depth);
    this.backups.set(target, backup);
    if (way === 'save') copyDepthLayer(renderer, map, backup, layer);
    else copyDepthLayer(renderer, backup, map, layer);
  }

  dispose(): void {
    for (const each of [...this.maps, ...this.backups.values()]) each.dispose();
  }
}
