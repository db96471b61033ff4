import type { Framework } from '../model/protocol/tune.ts';
import { type Change, valueCode } from '../model/result/change.ts';
import { byTarget, explained, statementsFor, VARIABLES } from './module-text.ts';

/** What is known of where a change is to be typed. */
export interface Places {
  /** By path. */
  frameworks: Record<string, Framework>;
  origins: { name: string; origin: string }[];
}

/** The properties that A-Frame's `light` component sets, and would set back. Its angle is in degrees. */
function attributeOf({ property, to }: Change): string | undefined {
  if (property === 'angle') return `angle: ${Math.round((Number(to) * 180) / Math.PI)}`;
  if (!/^(distance|shadow\.(bias|radius|mapSize\.\w+|camera\.\w+))$/.test(property)) return undefined;
  return `${property.replace('mapSize', 'map').replace(/\.(\w)/g, (_, letter) => letter.toUpperCase())}: ${to}`;
}

const isProp = ({ property, descendants, cascades, to }: Change): boolean =>
  !descendants && !cascades && !/\(\)$|shadowNode|Node$/.test(property) && to !== null;

/** A size is one prop, so that it replaces the `shadow-mapSize` that most elements have. */
function propsOf(changes: Change[]): string[] {
  const shown = changes.filter(({ property }) => property !== 'shadow.mapSize.height');
  return explained(shown, (change) =>
    change.property === 'shadow.mapSize.width'
      ? `shadow-mapSize={[${change.to}, ${change.to}]}`
      : `${change.property.replaceAll('.', '-')}={${valueCode(change, '', true)}}`,
  );
}

function linesIn(framework: Framework, changes: Change[]): string[] {
  const own = changes.filter((change) =>
    framework === 'fiber' ? isProp(change) : framework === 'aframe' && attributeOf(change),
  );
  const rest = changes.filter((change) => !own.includes(change));
  const variable = VARIABLES[changes[0].subject];
  const handle = {
    three: [],
    fiber: [`// In an effect, with a ref to the element:\nconst ${variable} = ref.current;`],
    aframe: ["// Once the entity has loaded:\nconst light = el.getObject3D('light');"],
  };
  return [
    ...(framework === 'fiber' ? propsOf(own) : own.length > 0 ? [`light="${own.map(attributeOf).join('; ')}"`] : []),
    ...(rest.length > 0 ? [...handle[framework], ...statementsFor(rest, false)] : []),
  ];
}

const HOW = {
  three: '',
  fiber: '. Add these props, or replace them',
  aframe: '. Add these to its attribute, or replace them',
};

/** The changes as their user would type them, each target under its name and its place in the source. */
export const pasteText = (changes: Change[], { frameworks, origins }: Places): string =>
  byTarget(changes)
    .map((own) => {
      const [{ subject, target, path }] = own;
      if (subject === 'topology')
        return `// In the config's topology\n${own.map(({ property, to }) => `${property}: authored(${to}),`).join('\n')}`;
      if (subject === 'renderer') return statementsFor(own, false).join('\n');
      const framework = frameworks[`${path}`] ?? 'three';
      const origin = origins.find(({ name }) => name === target)?.origin;
      const title = `// ${VARIABLES[subject]} is ${JSON.stringify(target)}${origin ? `, ${origin}` : ''}${HOW[framework]}`;
      return [title.replace(/\s/g, ' '), ...linesIn(framework, own)].join('\n');
    })
    .join('\n\n');
