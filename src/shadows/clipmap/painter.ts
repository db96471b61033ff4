import { OrthographicCamera, type Renderer } from 'three/webgpu';
import type { Caster } from '../core/caster.ts';
import { DepthDrawer } from '../core/depth-drawer.ts';
import { aimCamera } from '../core/depth-target.ts';
import type { LightBasis } from '../core/light-basis.ts';
import { inflate, type Rect, translate } from '../core/rect.ts';
import type { Level } from './level.ts';
import type { Storage } from './storage.ts';

export interface Stroke {
  level: Level;
  overlay: boolean;
  /** The map's worth of the level's grid that the texture stands for in this pass. */
  tile: Rect;
  piece: Rect;
  casters: Caster[];
}

/** Draws pieces of levels for one renderer. */
export class Painter {
  readonly renderer: Renderer;
  readonly drawer = new DepthDrawer('Shadow Map / clipmap');
  private readonly camera = new OrthographicCamera();
  private readonly cullCamera = new OrthographicCamera();

  constructor(renderer: Renderer) {
    this.renderer = renderer;
  }

  /** The camera always sees the whole tile, so a texel gets the same depth whichever strip it is drawn with. */
  paint(storage: Storage, basis: LightBasis, { level, overlay, tile, piece, casters }: Stroke): number {
    return this.drawer.draw(this.renderer, {
      ...storage.slot(level.index, overlay),
      camera: aimCamera(this.camera, basis, level.boxOf(tile)),
      cullCamera: aimCamera(this.cullCamera, basis, level.boxOf(inflate(piece, 1))),
      region: translate(piece, -tile.x0, -tile.y0),
      casters,
    });
  }
}
