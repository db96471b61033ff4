import { createDepthTarget, type DepthTarget } from '../core/depth-target.ts';
import type { Slot } from '../core/painter.ts';
import type { ClipmapSettings } from './options.ts';

/** three treats a texture of one layer as no array, so a single level takes the portable path. */
export const usesArray = ({ path, levels }: ClipmapSettings): boolean => path === 'array' && levels > 1;

/** One camera's depth textures. The overlay's are made when a moving caster first needs them. */
export class Storage {
  readonly size: number;
  readonly maps: DepthTarget[];
  overlays: DepthTarget[] = [];
  private readonly settings: ClipmapSettings;

  constructor(settings: ClipmapSettings, size: number) {
    this.settings = settings;
    this.size = size;
    this.maps = this.create('ClipmapShadowDepth');
  }

  slot(level: number, overlay: boolean): Slot {
    if (overlay && this.overlays.length === 0) this.overlays = this.create('ClipmapShadowOverlay');
    const targets = overlay ? this.overlays : this.maps;
    return usesArray(this.settings) ? { target: targets[0], layer: level } : { target: targets[level], layer: 0 };
  }

  dispose(): void {
    for (const target of [...this.maps, ...this.overlays]) target.dispose();
  }

  private create(name: string): DepthTarget[] {
    const { levels } = this.settings;
    return usesArray(this.settings)
      ? [createDepthTarget(name, this.size, levels)]
      : Array.from({ length: levels }, (_, level) => createDepthTarget(`${name}${level}`, this.size));
  }
}
