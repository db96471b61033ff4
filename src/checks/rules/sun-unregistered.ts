import { eachLight, NODE_RENDERERS, type Rule } from './rule.ts';

export const sunUnregistered: Rule = {
  id: 'sun-unregistered',
  description: 'A `SunLight` whose node is not registered, which gives no light.',
  renderers: NODE_RENDERERS,
  from: 186,
  find: eachLight(
    ({ isRegistered }, { revision }) =>
      !isRegistered && {
        verdict: 'fail',
        message: 'The renderer has no node for this SunLight, so it gives neither light nor shadow.',
        hint: `Before the first render, call \`${revision === 186 ? 'renderer.library.addLight(SunLightNode, SunLight)' : 'SunLight.registerNode(SunLightNode)'}\`.`,
      },
  ),
};
