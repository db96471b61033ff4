import { passBegun } from '../gpu/passes.ts';
import { liveResources, type TextureInfo, textureCopied, type ViewInfo } from '../gpu/resources.ts';
import type { ShadowLight } from '../three/internals.ts';
import { purposeOf } from '../three/render-calls.ts';
import { nameOf } from '../three/scene-graph.ts';

/** A texture that shadow or contact work has written. */
export interface ShadowTarget {
  info: TextureInfo;
  texture: GPUTexture;
  role: 'shadow' | 'contact';
  light?: string;
  /** Its label, numbered where a light has several alike. */
  name: string;
}

const targets = new Map<TextureInfo, ShadowTarget>();

export const isDepthFormat = (format: string): boolean => format.startsWith('depth');

const lightName = (light: ShadowLight): string =>
  light.name || ('isPointLight' in light || 'isSpotLight' in light ? nameOf(light) : light.type);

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
  if (role === 'picture' || pass.attachments.every(({ info }) => targets.has(info))) return;
  for (const attachment of pass.attachments) note(attachment, role, light && lightName(light));
});
textureCopied.listen((source, destination) => {
  const target = targets.get(source.info);
  if (target) note(destination, target.role, target.light);
});

export const targetOf = (info: TextureInfo): ShadowTarget | undefined => targets.get(info);

export function liveTargets(): ShadowTarget[] {
  forgetDestroyed();
  return [...targets.values()];
}
