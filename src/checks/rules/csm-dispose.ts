import { eachLight, figure, isOurSetUp, NODE_RENDERERS, type Rule } from './rule.ts';

export const csmDispose: Rule = {
  id: 'csm-dispose',
  description: '`CSMShadowNode.dispose()` frees none of its maps.',
  renderers: NODE_RENDERERS,
  find: eachLight(({ csm, parts }, facts) => {
    if (!csm || isOurSetUp(facts)) return undefined;
    const bytesPerTexel = facts.revision < 188 ? 8 : 4;
    const bytes = parts.reduce((sum, { mapSize: [width, height] }) => sum + width * height * bytesPerTexel, 0);
    return {
      verdict: 'warn',
      message: `If its CSM is ever disposed, the ${parts.length} maps stay on the GPU: ${figure(bytes / 2 ** 20)} MiB each time.`,
      hint: 'Dispose each entry of `csm._shadowNodes` as well.',
    };
  }),
};
