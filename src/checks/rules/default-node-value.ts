import { eachLight, NODE_RENDERERS, type Rule } from './rule.ts';

export const defaultNodeValue: Rule = {
  id: 'default-node-value',
  description:
    '`shadowNode` cleared with the wrong empty value: three wants `undefined` up to r187, and `null` from r188.',
  renderers: NODE_RENDERERS,
  find: eachLight(
    ({ attached, built }, { revision }) =>
      attached === (revision < 188 ? 'null' : 'undefined') && {
        verdict: built === 'none' ? 'fail' : 'warn',
        message: `Its \`shadow.shadowNode\` is ${attached}, which r${revision} takes for a node: a shader built with it breaks.`,
        hint: `Set it to ${attached === 'null' ? 'undefined' : 'null'}. On every revision it works to save the value before attaching a node, and to restore that.`,
      },
  ),
};
