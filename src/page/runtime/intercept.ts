type Method = (...args: never[]) => unknown;

/** While a check has a page that outlives it: what takes its listeners and interceptions out again. */
let undos: (() => void)[] | undefined;
let isUndoable = false;

/** Returns the function that removes every listener added from now on, and all that `forThisCheck` intercepts. */
export function beginUndoable(): () => void {
  undos = [];
  return () => {
    for (const undo of undos?.reverse() ?? []) undo();
    undos = undefined;
  };
}

/** What `work` intercepts ends with the check. Other interceptions, such as of a new light's node, are for good. */
export function forThisCheck(work: () => void): void {
  isUndoable = true;
  try {
    work();
  } finally {
    isUndoable = false;
  }
}

/** Replaces a method with one that is handed the original, already bound to the call's `this`. */
export function intercept<Target extends object, Name extends keyof Target>(
  target: Target,
  name: Name,
  around: Target[Name] extends (...args: infer Args) => infer Result
    ? (original: (...args: Args) => Result, args: Args, self: Target) => Result
    : never,
): void {
  const original = target[name] as Method;
  if (isUndoable) undos?.push(() => Reflect.set(target, name, original));
  target[name] = function (this: Target, ...args: never[]) {
    return (around as unknown as (original: Method, args: never[], self: Target) => unknown)(
      original.bind(this),
      args,
      this,
    );
  } as Target[Name];
}

/** Listeners that run in the order in which they were added. */
export class Signal<Args extends unknown[]> {
  private readonly listeners = new Set<(...args: Args) => void>();

  /** Returns the function that removes the listener. */
  listen(listener: (...args: Args) => void): () => void {
    this.listeners.add(listener);
    const remove = (): void => void this.listeners.delete(listener);
    undos?.push(remove);
    return remove;
  }

  send(...args: Args): void {
    for (const listener of this.listeners) listener(...args);
  }
}
