// Each move gives the changes that take a light from the settings that it was rendered with to others worth a trial.
import type { LightResult } from '../model/evidence/truth.ts';
import { type Change, SNAPPED } from '../model/result/change.ts';
import { asSupported, type Biases, biasValues, isCsmAddon, type TunedLight } from '../truth/explain/biases.ts';
import type { Values } from '../truth/explain/cause.ts';
import { onLight, round } from '../truth/explain/changes.ts';
import { cascadeDepthFor, type Frame, unionOf } from '../truth/explain/fit-map.ts';
import { frameValues } from '../truth/explain/refit.ts';

const NODE = 'shadow.shadowNode';
const CLEARS = 'surfaces clear their own shadow, and shadows stay on their casters';

function set(light: TunedLight, values: Values, why: string): Change[] {
  return onLight(light, asSupported(light, values), why).map((change) => ({
    ...change,
    from: light.options?.[change.property] ?? change.from,
    ...(isCsmAddon(light) && { cascades: true }),
  }));
}

export const biased = (light: TunedLight, biases: Biases): Change[] => set(light, biasValues(light, biases), CLEARS);

export const reframed = (light: TunedLight, frame: Frame, why: string): Change[] =>
  set(light, frameValues(light, frame), why).map((change) => {
    if (change.property === 'shadow.radius') return { ...change, why: 'the blur stays as wide in the world' };
    return change.property.endsWith('ias') ? { ...change, why: CLEARS } : change;
  });

export const sharpened = (light: TunedLight): Change[] =>
  set(
    light,
    { 'shadow.radius': Math.max(1, round((light.settings?.radius ?? 1) / 2)) },
    'a narrower filter needs less bias',
  );

/** What the hints of cascades say in words, since only a page knows their `lightMargin`. */
export function deeperCascades(light: TunedLight): Change[] {
  const clipped = light.faults.filter(({ cause }) => cause === 'missing/near' || cause === 'missing/far');
  if (light.topology !== 'csm' || clipped.length === 0) return [];
  const { moreMetres: more, farMetres: end } = cascadeDepthFor(light, unionOf(clipped.map(({ needs }) => needs)));
  const margin = light.options?.[`${NODE}.lightMargin`];
  return margin === undefined
    ? set(
        light,
        { 'shadow.camera.near': light.box.near - more, 'shadow.camera.far': end },
        `the cascades hold every caster, as with ${more} m more of \`lightMargin\``,
      )
    : set(
        light,
        { [`${NODE}.lightMargin`]: margin + more, 'shadow.camera.far': end + more },
        'the cascades hold every caster',
      );
}

export const moreCascades = (light: TunedLight): Change[] =>
  Number(light.options?.[`${NODE}.cascades`]) < 4
    ? set(light, { [`${NODE}.cascades`]: 4 }, 'each cascade covers less')
    : [];

export const snapped = (light: LightResult): Change[] =>
  light.type === 'directional' && light.topology === 'single'
    ? onLight(
        light,
        { 'shadow.updateMatrices': SNAPPED },
        'the map moves by whole texels, so its shadows do not shimmer',
      )
    : [];
