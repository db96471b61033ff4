import type { LightFacts } from '../../model/evidence/rules.ts';
import { threshold } from '../../model/thresholds.ts';
import { ANY_RENDERER, eachLight, figure, percent, type Rule, runsOurNodes } from './rule.ts';

const SAME_DIRECTION_COSINE = Math.cos((threshold('rules.sameSun') * Math.PI) / 180);

function shineAlike({ toLight: a, intensity }: LightFacts, { toLight: b, intensity: other }: LightFacts): boolean {
  if (!a || !b || intensity === 0 || other === 0) return false;
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] > SAME_DIRECTION_COSINE;
}

export const overlayLight: Rule = {
  id: 'overlay-light',
  description: 'A second directional light along the first, used as an overlay or a cascade.',
  renderers: ANY_RENDERER,
  find: eachLight((light, facts, { lights }) => {
    const first = lights.slice(0, lights.indexOf(light)).find((other) => shineAlike(light, other));
    if (!first) return undefined;
    const share = percent(light.intensity, light.intensity + first.intensity);
    const splitsCasters = light.layers !== first.layers;
    return {
      verdict: splitsCasters ? 'fail' : 'warn',
      message: splitsCasters
        ? `It shines along "${first.name}" with other casters, so their shadows block only ${share} of the light.`
        : `It shines along "${first.name}". Where only its map reaches, a shadow blocks just ${share} of the light.`,
      hint: `Use one light of intensity ${figure(light.intensity + first.intensity)} with ${runsOurNodes(facts) ? 'a node that combines the maps, such as ClipmapShadowNode' : 'cascades'}.`,
    };
  }),
};
