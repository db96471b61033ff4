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
  /** Set it on each light of the `CSM` addon. A `normalBias` is the first cascade's, and grows with their widths. */
  cascades?: true;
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

/** For a sun's `shadow.updateMatrices`: wherever the app puts the light, its texels stay on one grid in the world. */
export const SNAPPED = 'snapped to texels';

const SNAPPING = `(light) => {
  const { shadow } = light, { camera, mapSize: { x: width, y: height } } = shadow;
  const update = () => Object.getPrototypeOf(shadow).updateMatrices.call(shadow, light);
  update();
  const [x, y] = camera.matrixWorldInverse.elements.slice(12);
  camera.setViewOffset(width, height, (x * width / (camera.right - camera.left)) % 1, (y * height / (camera.bottom - camera.top)) % 1, width, height);
  update();
}`;

/** The nodes of `shadowcheck/shadows` show their `settings`, and take new ones through `configure`. */
const NODE_SETTING = /^(.*)\.settings\.(\w+)$/;

/** `hasThree` says whether the code can name three's constants. */
export function valueCode({ to: value, property }: Change, variable: string, hasThree: boolean): string {
  const owner = [variable, ...property.split('.').slice(0, -1)].join('.');
  if (property.endsWith('customSplitsCallback')) return `(count, near, far, splits) => splits.push(${value})`;
  if (value === OPACITY_MASK) return `${owner}.opacityNode?.greaterThan(${owner}.alphaTest || 0.5) ?? null`;
  if (value === SNAPPED) return SNAPPING;
  if (typeof value !== 'string' || !Object.hasOwn(CONSTANTS, value)) return JSON.stringify(value);
  return hasThree ? `THREE.${value}` : `${CONSTANTS[value]} /* THREE.${value} */`;
}

/** The change as a line of code, where `variable` holds its target. */
export function statementOf(change: Change, variable: string, hasThree = true): string {
  const { property, descendants, cascades, to } = change;
  const [, node, setting] = NODE_SETTING.exec(property) ?? [];
  if (node) return `${variable}.${node}.configure({ ${setting}: ${to} })`;
  const set = (owner: string): string =>
    `${owner}.${property}${property.endsWith('()') ? '' : ` = ${valueCode(change, owner, hasThree)}`}`;
  const scale =
    property === 'shadow.normalBias'
      ? ` * cascade.shadow.camera.right / ${variable}.lights[0].shadow.camera.right`
      : '';
  if (cascades) return `for (const cascade of ${variable}.lights) ${set('cascade')}${scale}`;
  return descendants ? `${variable}.traverse((part) => { if (part.material) ${set('part')}; })` : set(variable);
}

// biome-ignore lint/suspicious/noExplicitAny: a change names any property of any of three's objects.
type Owner = Record<string, any>;

function liveValue({ to, property }: Change, owner: Owner): unknown {
  if (property.endsWith('customSplitsCallback'))
    return (...[, , , splits]: number[][]) => splits.push(...`${to}`.split(',').map(Number));
  if (to === OPACITY_MASK) return owner.opacityNode?.greaterThan(owner.alphaTest || 0.5) ?? null;
  return typeof to === 'string' && Object.hasOwn(CONSTANTS, to) ? CONSTANTS[to] : to;
}

/** Does what `statementOf` spells out, for a page that may not evaluate code. Returns what undoes it. */
export function assign(target: Owner, change: Change): () => void {
  const names = change.property.split('.');
  const name = names.pop() as string;
  const ownerAt = (depth: number): Owner => names.slice(0, depth).reduce((parent, step) => parent[step], target);
  const set = (value: unknown): void => {
    if (NODE_SETTING.test(change.property)) ownerAt(-1).configure({ [name]: value });
    else if (name.endsWith('()')) ownerAt(names.length)[name.slice(0, -2)]();
    else ownerAt(names.length)[name] = value;
  };
  const old = ownerAt(names.length)[name];
  set(liveValue(change, ownerAt(names.length)));
  return () => set(old);
}

export const keyOfChange = ({ path, target, property }: Change): string => JSON.stringify([path ?? target, property]);

/** Later changes overrule earlier ones of the same property, and start from where those did. */
export function mergeChanges(changes: Change[]): Change[] {
  const merged = new Map<string, Change>();
  for (const change of changes)
    merged.set(keyOfChange(change), { ...change, from: (merged.get(keyOfChange(change)) ?? change).from });
  return [...merged.values()].filter(({ from, to }) => from !== to);
}
