import { eachMesh, type Rule } from './rule.ts';

export const noDepthMaterial: Rule = {
  id: 'no-depth-material',
  description:
    "A caster's own GLSL moves vertices or discards fragments, and it has no depth material that does the same.",
  renderers: ['webgl'],
  find: eachMesh('no-depth-material', (_, lights) => ({
    verdict: 'warn',
    message:
      "Its shader may move vertices or discard fragments, but its shadow is drawn with three's plain depth material.",
    hint: `Give the mesh a \`customDepthMaterial\`${lights.some(({ type }) => type === 'point') ? ', and for point lights a `customDistanceMaterial`,' : ''} with the same code and uniforms.`,
  })),
};
