/** Every `Object3D` sets this in its constructor, and no program asks other things whether they have it. */
const SET_BY_CONSTRUCTOR = 'matrixWorldNeedsUpdate';
/** Taking a stack costs microseconds, which a world of blocks would feel. */
const MAX_OBJECTS = 20_000;

const stacks = new WeakMap<object, Error>();

/** Call it before the page's scripts run. The hook moves to three's own prototype as soon as that shows. */
export function watchCreation(): void {
  let count = 0;
  const hook: PropertyDescriptor = {
    configurable: true,
    set(this: object, value: unknown) {
      Object.defineProperty(this, SET_BY_CONSTRUCTOR, { value, writable: true, enumerable: true, configurable: true });
      if (count++ < MAX_OBJECTS) stacks.set(this, new Error());
      if (count > 1) return;
      let base = Object.getPrototypeOf(this);
      while ('traverseAncestors' in Object(Object.getPrototypeOf(base))) base = Object.getPrototypeOf(base);
      Reflect.deleteProperty(Object.prototype, SET_BY_CONSTRUCTOR);
      Object.defineProperty(base, SET_BY_CONSTRUCTOR, hook);
    },
  };
  Object.defineProperty(Object.prototype, SET_BY_CONSTRUCTOR, hook);
}

export const creationStackOf = (object: object): string | undefined => stacks.get(object)?.stack;
