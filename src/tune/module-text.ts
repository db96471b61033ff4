import { type Change, statementOf } from '../model/result/change.ts';

const FIND = `// By its place in the scene if its name is right there; else by its name; else, having none, by its place.
const find = (name, path) => {
  const placed = path.reduce((parent, index) => parent?.children[index], scene);
  const found = placed?.name === name ? placed : (scene.getObjectByName(name) ?? placed);
  if (!found) throw new Error(\`applyShadowSettings cannot find \${name}. Call it once the scene is built. If that object is gone, empty this file and tune again.\`);
  return found;
};`;

const indented = (lines: string[]): string[] =>
  lines.flatMap((line) => line.split('\n')).map((line) => line && `  ${line}`);

/** The changes of each target together, in the order first met. */
export function byTarget(changes: Change[]): Change[][] {
  const keyOf = ({ target, path }: Change): string => JSON.stringify([target, path]);
  const groups = new Map(changes.map((change) => [keyOf(change), [] as Change[]]));
  for (const change of changes) groups.get(keyOf(change))?.push(change);
  return [...groups.values()];
}

const dropMap = (light: string): string[] => [
  '// WebGLRenderer keeps a map at the size at which it was first drawn.',
  `if (renderer.isWebGLRenderer) for (const map of ['map', 'mapPass']) { ${light}.shadow[map]?.dispose(); ${light}.shadow[map] = null; }`,
];

/** Lines that make one target's changes, where `variable` holds it. Each reason stands once, above its lines. */
export function linesFor(changes: Change[], variable: string, hasThree: boolean): string[] {
  const movesCamera = changes.some(({ property }) => /^shadow\.camera\.(?!layers)/.test(property));
  return [
    ...changes.flatMap((change, index) => {
      const { why, property } = change;
      const statement =
        property.startsWith('material.') && !hasThree
          ? `for (const material of [${variable}.material].flat()) ${statementOf({ ...change, property: property.slice('material.'.length) }, 'material', hasThree)}`
          : statementOf(change, variable, hasThree);
      return [
        ...(why === changes[index - 1]?.why ? [] : [`// ${why[0].toUpperCase()}${why.slice(1).replace(/\.?$/, '.')}`]),
        `${statement};`,
      ];
    }),
    ...(!hasThree && changes.some(({ property }) => property.startsWith('shadow.mapSize')) ? dropMap(variable) : []),
    ...(movesCamera ? [`${variable}.shadow.camera.updateProjectionMatrix();`] : []),
  ];
}

/** The function that makes the changes. It needs no import, so it serves any revision and either renderer. */
export function functionText(changes: Change[]): string {
  const order = ['renderer', 'light', 'group', 'object'];
  const targets = byTarget(changes.filter(({ subject }) => order.includes(subject))).sort(
    ([a], [b]) => order.indexOf(a.subject) - order.indexOf(b.subject),
  );
  const blocks = targets.map((own, index) => {
    const [{ subject, target, path = [] }] = own;
    if (subject === 'renderer') return linesFor(own, 'renderer', false);
    const variable = `${subject}${index + 1}`;
    return [
      `const ${variable} = find(${JSON.stringify(target)}, ${JSON.stringify(path)});`,
      ...linesFor(own, variable, false),
    ];
  });
  const body = [...(targets.some(([{ subject }]) => subject !== 'renderer') ? [[FIND]] : []), ...blocks];
  return [
    'function applyShadowSettings({ renderer, scene, camera }) {',
    ...indented([body.map((lines) => lines.join('\n')).join('\n\n')]),
    '}',
  ].join('\n');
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
  const header = '// Written by shadowcheck tune. Call it once, after the scene is built and before the first render.';
  return `${isTypeScript ? '// @ts-nocheck\n' : ''}${header}\nexport default ${functionText(changes)}\n`;
}

/** The changes as a user would type them, each target under its name. */
export const pasteText = (changes: Change[]): string =>
  byTarget(changes)
    .map((own) => {
      const [{ subject, target }] = own;
      if (subject === 'topology')
        return `// In the config's topology\n${own.map(({ property, to }) => `${property}: authored(${to}),`).join('\n')}`;
      const variable = subject === 'object' ? 'mesh' : subject;
      const title = subject === 'renderer' ? [] : [`// ${variable} is ${JSON.stringify(target.replace(/\s/g, ' '))}`];
      return [...title, ...linesFor(own, variable, true)].join('\n');
    })
    .join('\n\n');
