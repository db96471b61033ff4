import { eachMesh, type Rule } from './rule.ts';

export const outsideCsm: Rule = {
  id: 'outside-csm',
  description: 'A lit material that the `CSM` addon has not set up, which each cascade lights in full.',
  renderers: ['webgl'],
  find: eachMesh('outside-csm', () => ({
    verdict: 'fail',
    message:
      'Its material does not know of the cascades, so each lights it as a sun of its own: it is too bright, and its shadows too faint.',
    hint: 'Call `csm.setupMaterial(material)` for it. That replaces its `onBeforeCompile`, so call your own from there.',
  })),
};
