import type { Node } from 'three/webgpu';
import { depthBiasMetres } from '../core/filter.ts';
import { vectorUniform } from '../core/uniforms.ts';
import type { VisibilitySettings } from './settings.ts';

/** Stands for "no limit" in a float32 uniform. */
const UNLIMITED_TEXELS = 1e9;
/** The normal offset moves a shadow sideways, which shows sooner than depth does, so it gets half of the limit. */
const NORMAL_SHARE = 0.5;

/**
 * The largest biases that a map applies, in metres: those of a grazing surface. The depth bias is never below what
 * the texel's footprint and float32 depth call for. `Bias` is the same arithmetic in a shader.
 */
export function largestBias(
  { depthBias, slopeBias, normalBias, maxBiasTexels }: VisibilitySettings,
  texelMetres: number,
  spanMetres: number,
): { depthBiasMetres: number; normalBiasMetres: number } {
  const limitMetres = (maxBiasTexels ?? UNLIMITED_TEXELS) * texelMetres;
  return {
    depthBiasMetres: Math.max(Math.min(depthBias + slopeBias, limitMetres), depthBiasMetres(texelMetres, spanMetres)),
    normalBiasMetres: Math.min(normalBias, NORMAL_SHARE * limitMetres),
  };
}

/** The depth bias of a surface that faces the light. */
export const leastBiasMetres = (settings: VisibilitySettings, texelMetres: number, spanMetres: number): number =>
  largestBias({ ...settings, slopeBias: 0 }, texelMetres, spanMetres).depthBiasMetres;

/** The biases of one light. `grazing` is 0 on a surface that faces the light and 1 on one that lies along it. */
export class Bias {
  private readonly authored: Node<'vec4'>;

  constructor(settingsNow: () => VisibilitySettings) {
    this.authored = vectorUniform(() => {
      const { depthBias, slopeBias, normalBias, maxBiasTexels } = settingsNow();
      return [depthBias, slopeBias, normalBias, maxBiasTexels ?? UNLIMITED_TEXELS];
    });
  }

  normalMetres(grazing: Node<'float'>, texelMetres: Node<'float'>): Node<'float'> {
    return this.authored.z.mul(grazing).min(this.authored.w.mul(texelMetres).mul(NORMAL_SHARE));
  }

  /** In stored depth. `spanMetres` is the metres along the light for one unit of it, at the receiver. */
  depth(grazing: Node<'float'>, texelMetres: Node<'float'>, spanMetres: Node<'float'>): Node<'float'> {
    const { x: depthBias, y: slopeBias, w: limitTexels } = this.authored;
    const footprint = texelMetres.mul(depthBiasMetres(1, 0)).add(spanMetres.mul(depthBiasMetres(0, 1)));
    return depthBias.add(slopeBias.mul(grazing)).min(limitTexels.mul(texelMetres)).max(footprint).div(spanMetres);
  }
}
