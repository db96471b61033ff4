import type { Scene, WebGPURenderer } from 'three/webgpu';
import { customMapsOf } from '../../three/custom-maps.ts';
import { lightNameOf, shadowLightsOf } from '../../three/scene-graph.ts';
import { contactShadowsOf } from '../contact-shadows.ts';
import { passBegun } from '../passes.ts';
import { probeOf } from '../probe.ts';
import { callOf, purposeOf } from '../render-calls.ts';
import { liveResources, type TextureInfo, textureCopied, type ViewInfo } from '../resources.ts';

/** A texture that shadow or contact work has written. */
export interface ShadowTarget {
  info: TextureInfo;
  texture: object;
  role: 'shadow' | 'contact';
  light?: string;
  /** Its label, numbered where a light has several alike. */
  name: string;
}

const targets = new Map<TextureInfo, ShadowTarget>();
/** For a texture that seemed to be a picture's: all that the same pass wrote. */
const writtenWith = new WeakMap<TextureInfo, ViewInfo[]>();

export const isDepthFormat = (format: string): boolean => format.startsWith('depth');

function forgetDestroyed(): void {
  for (const info of targets.keys()) if (!liveResources.has(info)) targets.delete(info);
}

function note({ info, texture }: ViewInfo, role: ShadowTarget['role'], light: string | undefined): void {
  if (targets.has(info) || !liveResources.has(info)) return;
  forgetDestroyed();
  const label = info.label || `${role} ${isDepthFormat(info.format) ? 'depth' : 'colour'}`;
  const taken = new Set([...targets.values()].filter((other) => other.light === light).map(({ name }) => name));
  let name = label;
  for (let number = 2; taken.has(name); number++) name = `${label} ${number}`;
  targets.set(info, { info, texture, role, light, name });
}

// A cached map may be drawn only once, while the scene is still loading, so these listen from the page's start.
passBegun.listen((pass) => {
  const { role, light } = purposeOf(pass);
  const written = [...pass.attachments, ...pass.resolves];
  if (role !== 'picture') for (const view of written) note(view, role, light && lightNameOf(light));
  else if (callOf(pass)) for (const { info } of written) writtenWith.set(info, written);
});
textureCopied.listen((source, destination) => {
  const target = targets.get(source.info);
  if (target) note(destination, target.role, target.light);
});

/** Adds what custom nodes and contact shadows read but no such pass was seen to write: maps drawn before the first frame, or computed. */
export function noteSampledTargets(scene: Scene, renderer: WebGPURenderer): void {
  for (const source of contactShadowsOf(scene).flatMap(({ bake }) => [...bake.textures])) {
    const view = probeOf(renderer).viewOfTexture(source);
    for (const each of (view && writtenWith.get(view.info)) ?? []) note(each, 'contact', undefined);
  }
  for (const light of shadowLightsOf(scene)) {
    for (const source of customMapsOf(light)) {
      const view = probeOf(renderer).viewOfTexture(source);
      if (!view) continue;
      const written = 'isStorageTexture' in source ? [view] : (writtenWith.get(view.info) ?? []);
      for (const each of written) note(each, 'shadow', lightNameOf(light));
    }
  }
}

export const targetOf = (info: TextureInfo): ShadowTarget | undefined => targets.get(info);

export function liveTargets(): ShadowTarget[] {
  forgetDestroyed();
  return [...targets.values()];
}
