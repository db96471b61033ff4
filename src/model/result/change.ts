export const SUBJECTS = ['light', 'object', 'group', 'renderer', 'topology'] as const;

/** One property of three's to set. A finding's `fix` and the result of `tune` are lists of these. */
export interface Change {
  /** The name of a light or an object, as findings give it, or `renderer`. */
  target: string;
  subject: (typeof SUBJECTS)[number];
  /** Indices of children from the scene down to the target, which find one that has no name. */
  path?: number[];
  /** Such as `shadow.normalBias` or `material.shadowSide`. One that ends in `()` is a method to call. */
  property: string;
  /** Set it on every mesh under the target. */
  descendants?: true;
  from: number | boolean | string | null;
  /** One of three's constants is given by name, and a node or a callback by what it computes. */
  to: number | boolean | string | null;
  why: string;
}

const CONSTANTS: Record<string, number> = {
  FrontSide: 0,
  BackSide: 1,
  DoubleSide: 2,
  PCFShadowMap: 1,
  VSMShadowMap: 3,
};

/** A node that is true where a material's `opacityNode` keeps it. */
export const OPACITY_MASK = 'opacityNode > alphaTest';

/** `hasThree` says whether the code can name three's constants. */
function valueCode({ to: value, property }: Change, variable: string, hasThree: boolean): string {
  const owner = [variable, ...property.split('.').slice(0, -1)].join('.');
  if (property.endsWith('customSplitsCallback')) return `(count, near, far, splits) => splits.push(${value})`;
  if (value === OPACITY_MASK) return `${owner}.opacityNode?.greaterThan(${owner}.alphaTest || 0.5) ?? null`;
  if (typeof value !== 'string' || !Object.hasOwn(CONSTANTS, value)) return JSON.stringify(value);
  return hasThree ? `THREE.${value}` : `${CONSTANTS[value]} /* THREE.${value} */`;
}

/** The change as a line of code, where `variable` holds its target. */
export function statementOf(change: Change, variable: string, hasThree = true): string {
  const { property, descendants } = change;
  const assign = (owner: string): string =>
    `${owner}.${property}${property.endsWith('()') ? '' : ` = ${valueCode(change, owner, hasThree)}`}`;
  return descendants ? `${variable}.traverse((part) => { if (part.material) ${assign('part')}; })` : assign(variable);
}

/** Later changes overrule earlier ones of the same property, and start from where those did. */
export function mergeChanges(changes: Change[]): Change[] {
  const merged = new Map<string, Change>();
  for (const change of changes) {
    const key = JSON.stringify([change.path ?? change.target, change.property]);
    merged.set(key, { ...change, from: (merged.get(key) ?? change).from });
  }
  return [...merged.values()].filter(({ from, to }) => from !== to);
}
