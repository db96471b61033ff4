import { groupBy } from '../model/collections.ts';
import { type Change, statementOf } from '../model/result/change.ts';

const WHEN_FOUND = `// Each object is found by its name, or else by its place and type. One that arrives later, or is replaced, is set then.
const find = (name, path) => {
  const placed = path.reduce((parent, index) => parent?.children[index], scene);
  const fits = (object) => object && (object.name ? name.endsWith(object.name) : name.includes(object.type));
  const unnamed = (object) => object.type === name && !object.name && object.castShadow ? object : object.children.map(unnamed).find(Boolean);
  return (placed?.name === name ? placed : scene.getObjectByName(name)) ?? (fits(placed) ? placed : unnamed(scene));
};
const found = [], { onBeforeRender } = scene;
const apply = () => targets.forEach(([name, path, set], index) => {
  if (!found[index]?.parent && (found[index] = find(name, path))) set(found[index]);
});
scene.onBeforeRender = function (...args) { onBeforeRender?.apply(this, args); apply(); };
apply();`;

export const indented = (lines: string[]): string[] =>
  lines.flatMap((line) => line.split('\n')).map((line) => line && `  ${line}`);

/** The changes of each target together, in the order first met. */
export const byTarget = (changes: Change[]): Change[][] => [
  ...groupBy(changes, ({ target, path }) => JSON.stringify([target, path])).values(),
];

export const VARIABLES = { light: 'light', object: 'mesh', group: 'group', renderer: 'renderer', topology: 'topology' };

/** Each reason stands once, above the first line that it explains. */
export const explained = (changes: Change[], lineOf: (change: Change) => string): string[] =>
  changes.flatMap((change, index) => {
    const { why } = change;
    const isNew = why && why !== changes[index - 1]?.why;
    return [
      ...(isNew ? [`// ${why[0].toUpperCase()}${why.slice(1).replace(/\s/g, ' ').replace(/\.?$/, '.')}`] : []),
      lineOf(change),
    ];
  });

/** Statements that make one target's changes. Those of the module name no import, and may run after the first render. */
export function statementsFor(changes: Change[], isInModule: boolean): string[] {
  const [{ subject, cascades }] = changes;
  const variable = VARIABLES[subject];
  const lines = explained(changes, (change) => {
    const { property } = change;
    return property.startsWith('material.') && isInModule
      ? `for (const material of [${variable}.material].flat()) ${statementOf({ ...change, property: property.slice('material.'.length) }, 'material', false)};`
      : `${statementOf(change, change.cascades ? 'csm' : variable, !isInModule)};`;
  });
  const touches = (pattern: RegExp): boolean => changes.some(({ property }) => pattern.test(property));
  const each = cascades ? 'for (const light of csm.lights) ' : '';
  const dropMaps = `if (!renderer.isWebGPURenderer) ${each}for (const map of ['map', 'mapPass']) { light.shadow[map]?.dispose(); light.shadow[map] = null; }`;
  return [
    ...(cascades && isInModule
      ? ['const csm = { lights: light.parent.children.filter((each) => each.isDirectionalLight && each.castShadow) };']
      : []),
    ...lines,
    ...(isInModule && touches(/^shadow\.mapSize/)
      ? ['// WebGLRenderer keeps a map at the size at which it was first drawn.', dropMaps]
      : []),
    ...(touches(/^shadow\.camera\.(?!layers)/) ? [`${each}light.shadow.camera.updateProjectionMatrix();`] : []),
  ];
}

/** The function that makes the changes. It needs no import, so it serves any revision and either renderer. */
export function functionText(changes: Change[]): string {
  const ofRenderer = changes.filter(({ subject }) => subject === 'renderer');
  const targets = byTarget(changes.filter(({ subject }) => !['renderer', 'topology'].includes(subject))).map((own) => {
    const [{ subject, target, path = [] }] = own;
    const head = `[${JSON.stringify(target)}, ${JSON.stringify(path)}, (${VARIABLES[subject]}) => {`;
    return [head, ...indented(statementsFor(own, true)), '}],'];
  });
  const body = [
    ...(ofRenderer.length > 0 ? statementsFor(ofRenderer, true) : []),
    ...(targets.length > 0 ? ['const targets = [', ...indented(targets.flat()), '];', '', WHEN_FOUND] : []),
  ];
  return ['function applyShadowSettings({ renderer, scene, camera }) {', ...indented(body), '}'].join('\n');
}

/** What a module holds after a further tune. A change back to the scene's first value stays: it undoes the earlier one. */
export const accumulated = (earlier: Change[], changes: Change[]): Change[] => [
  ...new Map(
    [...earlier, ...changes]
      .filter(({ subject }) => subject !== 'topology')
      .map((change) => [JSON.stringify([change.target, change.path, change.property]), change]),
  ).values(),
];

export function moduleText(changes: Change[], isTypeScript: boolean): string {
  const header = '// Written by shadowcheck tune. Call it once, before the first render.';
  return `${isTypeScript ? '// @ts-nocheck\n' : ''}${header}\nexport default ${functionText(changes)}\n`;
}
