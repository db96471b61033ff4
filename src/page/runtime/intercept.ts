type Method = (...args: never[]) => unknown;

/** Replaces a method with one that is handed the original, already bound to the call's `this`. */
export function intercept<Target extends object, Name extends keyof Target>(
  target: Target,
  name: Name,
  around: Target[Name] extends (...args: infer Args) => infer Result
    ? (original: (...args: Args) => Result, args: Args, self: Target) => Result
    : never,
): void {
  const original = target[name] as Method;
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
    return () => this.listeners.delete(listener);
  }

  send(...args: Args): void {
    for (const listener of this.listeners) listener(...args);
  }
}
