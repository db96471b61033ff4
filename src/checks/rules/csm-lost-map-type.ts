import { eachLight, NODE_RENDERERS, type Rule, transmitsColour } from './rule.ts';

export const csmLostMapType: Rule = {
  id: 'csm-lost-map-type',
  description: 'CSM does not hand `mapType` to its cascades.',
  renderers: NODE_RENDERERS,
  until: 186,
  find: eachLight(
    ({ csm, shadow, parts }, facts, moment) =>
      csm &&
      shadow.hasWideMapType &&
      parts.some((part) => !part.hasWideMapType) && {
        verdict: transmitsColour(facts, moment) ? 'fail' : 'warn',
        message: `Its \`mapType\` is lost: its ${parts.length} cascades keep transmitted colour in 8 bits.`,
        hint: 'Set `mapType` on each of `csm.lights[i].shadow` before their first build, or use r187 or later.',
      },
  ),
};
