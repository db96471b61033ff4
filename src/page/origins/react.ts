import type { Object3D } from 'three/webgpu';

/** The fields that React's own developer tools read. Those for debugging are absent in a production build. */
interface Fiber {
  type?: { name?: string; displayName?: string; render?: { name?: string } } | string | null;
  stateNode?: { object?: unknown } | null;
  child: Fiber | null;
  sibling: Fiber | null;
  return: Fiber | null;
  _debugOwner?: Fiber | null;
  _debugStack?: Error;
}

/** A minifier leaves shorter ones, and the rest are React Three Fiber's own. */
const TELLING_NAME = /^(?!Provider$|Bridge$|ErrorBoundary$|FiberProvider$)[A-Z]\w{3,}$|^[A-Z][a-z]{2}$/;

const roots = new Set<{ current: Fiber }>();

/** Call it before the page's scripts run. React tells this hook of each tree, that of React Three Fiber among them. */
export function watchReact(): void {
  const renderers = new Map<number, unknown>();
  const hook = {
    renderers,
    supportsFiber: true,
    inject: (renderer: unknown) => renderers.set(renderers.size + 1, renderer).size,
    onCommitFiberRoot: (_: number, root: { current: Fiber }) =>
      void (root.current.child ? roots.add(root) : roots.delete(root)),
    onCommitFiberUnmount() {},
  };
  if (!('__REACT_DEVTOOLS_GLOBAL_HOOK__' in globalThis))
    Reflect.set(globalThis, '__REACT_DEVTOOLS_GLOBAL_HOOK__', hook);
}

function componentOf(fiber: Fiber | null | undefined): string | undefined {
  if (!fiber) return undefined;
  const type = typeof fiber.type === 'string' ? undefined : fiber.type;
  const name = type?.displayName ?? type?.render?.name ?? type?.name;
  return typeof name === 'string' && TELLING_NAME.test(name) ? name : componentOf(fiber._debugOwner ?? fiber.return);
}

/** Returns what finds the component that put an object, or the model that it is part of, into the scene. */
export function findElements(): (object: Object3D) => { component?: string; stack?: string } {
  const fibers = new Map<unknown, Fiber>();
  const queue = [...roots].map(({ current }) => current);
  for (const fiber of queue) {
    if (typeof fiber.type === 'string') fibers.set(fiber.stateNode?.object ?? fiber.stateNode, fiber);
    for (const next of [fiber.child, fiber.sibling]) if (next) queue.push(next);
  }
  const find = (object: Object3D | null): Fiber | undefined =>
    object ? (fibers.get(object) ?? find(object.parent)) : undefined;
  return (object) => ({ component: componentOf(find(object)), stack: find(object)?._debugStack?.stack });
}
