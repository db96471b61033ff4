import { onRenderer } from '../../truth/explain/changes.ts';
import { ANY_RENDERER, eachLight, type Rule } from './rule.ts';

const fix = onRenderer({ 'shadowMap.enabled': true }, 'the renderer must draw shadows');

export const shadowsDisabled: Rule = {
  id: 'shadows-disabled',
  description: 'Lights ask for shadows while `renderer.shadowMap.enabled` is off.',
  renderers: ANY_RENDERER,
  find: eachLight(
    (_, { renderer }) =>
      !renderer.shadowsEnabled && {
        verdict: 'fail',
        message: 'It has `castShadow` on, but the renderer draws no shadows at all.',
        hint: 'Shadows must be on before the first render.',
        fix,
      },
  ),
};
