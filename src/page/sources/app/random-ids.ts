import { drawRandomFrom } from '../../runtime/random.ts';

/** Reading a stack takes microseconds, which an app that fills a texture with noise would feel. */
const MAX_INSPECTED_DRAWS = 200_000;

/** Where the caller of the function that calls this one stands. */
function callSite(): string | undefined {
  const limit = Reflect.get(Error, 'stackTraceLimit');
  Reflect.set(Error, 'stackTraceLimit', 3);
  const { stack } = new Error();
  Reflect.set(Error, 'stackTraceLimit', limit);
  return stack?.slice(stack.lastIndexOf('\n'));
}

/**
 * three spends random numbers on an id for each object. Files arrive in any order, so what an app scatters when one
 * has loaded would depend on which came before it. `makeObject` shows from where in the bundle ids are drawn.
 */
export function separateIdsFromScene(makeObject: () => void): void {
  const seeded = Math.random;
  const idSites = new Set<string | undefined>();
  Math.random = () => {
    idSites.add(callSite());
    return seeded();
  };
  makeObject();
  let draws = 0;
  Math.random = () => {
    drawRandomFrom(++draws <= MAX_INSPECTED_DRAWS && idSites.has(callSite()) ? 'renderer' : 'scene');
    return seeded();
  };
}
