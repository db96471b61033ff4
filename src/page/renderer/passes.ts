import type { Camera, Material, Mesh } from 'three/webgpu';
import { Signal } from '../runtime/intercept.ts';
import type { ViewInfo } from './resources.ts';

/** In pixels, from the top left corner. */
export type Rectangle = [x: number, y: number, width: number, height: number];

/** What a draw's shaders and fixed state do. Draws that are alike in these share one. */
export interface Pipeline {
  topology: 'triangle-list' | 'triangle-strip' | 'other';
  blends: boolean;
  writesColour: boolean;
  writesDepth: boolean;
  testsDepth: boolean;
  /** Whether the fragment shader may discard: by an alpha test, a mask or a clipping plane. */
  discards: boolean;
  /** By clipping planes, in the shader or in the rasteriser. */
  isClipped: boolean;
}

/** What three was drawing. */
export interface DrawOwner {
  object: Mesh;
  material: Material;
  camera: Camera;
  /** Which of an `ArrayCamera`'s cameras it was, if the renderer says. */
  subCamera?: Camera;
}

/** One draw. The probe that recorded it keeps on it all that it needs to run it again. */
export interface DrawCommand {
  owner: DrawOwner | null;
  pipeline: Pipeline;
  args: unknown[];
  /** An `ArrayCamera` changes it within a pass. */
  viewport?: Rectangle;
  /** With this, a caster is read where its shader has it in the world, and not where that shows it. */
  worldToClip?: number[];
  /** What its target's stencil buffer held. Absent where it is not under a stencil test. */
  stencil?: Stencil;
}

/** The contents of a stencil buffer: a cleared one, or what a draw has made of the one that it found. */
export type Stencil = { clearedTo: number } | DrawCommand;

export type OwnedCommand<Command = DrawCommand> = Command & { owner: DrawOwner };

export const drawing = {
  /** What three is drawing now. */
  owner: null as DrawOwner | null,
  /** Timed frames keep none. */
  keepsCommands: false,
  /** The draws of a skipped pass are sent with no instance: they cost the CPU what they would, and are validated. */
  encodesSkipped: false,
};

/** One object's part of a tally. The size of an indirect draw is not known, so it is not among the `sizedDraws`. */
export interface ObjectWork {
  draws: number;
  sizedDraws: number;
  triangles: number;
}

/** What was drawn in a pass or a bundle. */
export class Tally<Command extends DrawCommand = DrawCommand> {
  draws = 0;
  instancedDraws = 0;
  indirectDraws = 0;
  alphaDraws = 0;
  triangles = 0;
  alphaTriangles = 0;
  vertices = 0;
  bundles = 0;
  readonly pipelines = new Set<Command['pipeline']>();
  /** Kept only on pages that ask for `replay`. */
  readonly commands: Command[] = [];
  /** Kept with the commands. */
  readonly byObject = new Map<Mesh, ObjectWork>();
  /** Draws are counted but not sent to the GPU. */
  skipped = false;

  addDraw(pipeline: Pipeline | null): void {
    this.draws++;
    if (pipeline?.discards) this.alphaDraws++;
    if (drawing.keepsCommands && drawing.owner) this.workOf(drawing.owner.object).draws++;
  }

  workOf(object: Mesh): ObjectWork {
    const work = this.byObject.get(object) ?? { draws: 0, sizedDraws: 0, triangles: 0 };
    this.byObject.set(object, work);
    return work;
  }

  addVertices(pipeline: Pipeline | null, count: number, instances: number): void {
    const topology = pipeline?.topology ?? 'triangle-list';
    let triangles = 0;
    if (topology === 'triangle-list') triangles = Math.floor(count / 3) * instances;
    if (topology === 'triangle-strip') triangles = Math.max(0, count - 2) * instances;
    this.vertices += count * instances;
    this.triangles += triangles;
    if (pipeline?.discards) this.alphaTriangles += triangles;
    if (instances > 1) this.instancedDraws++;
    if (!drawing.keepsCommands || !drawing.owner) return;
    const work = this.workOf(drawing.owner.object);
    work.sizedDraws++;
    work.triangles += triangles;
  }
}

export interface Attachment extends ViewInfo {
  isDepth: boolean;
  cleared: boolean;
}

/** A run of draws into one set of attachments. */
export interface Pass extends Tally {
  /** Its place among all the page's passes. */
  readonly index: number;
  /** The depth attachment comes last. */
  readonly attachments: Attachment[];
  /** What its multisampled attachments are resolved into. */
  readonly resolves: ViewInfo[];
  readonly viewport: Rectangle;
  readonly scissor: Rectangle;
  /** Whether the scene asks how many samples its draws cover. */
  readonly queriesOcclusion?: boolean;
}

export const passBegun = new Signal<[Pass]>();
/** Sent when the pass's counts are final. */
export const passEnded = new Signal<[Pass]>();
