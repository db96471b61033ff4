import { TSL } from 'three/webgpu';
import { intercept } from '../runtime/intercept.ts';

interface Builder {
  stack: unknown;
  addStack(): unknown;
  removeStack(): unknown;
  setActiveStack(stack: unknown): void;
  removeActiveStack(stack: unknown): void;
}

/** TSL adds statements to a stack that each copy of three keeps for itself. Ours follows the app's builders. */
export function followStacks(backend: { createNodeBuilder(): Builder }): void {
  const stacks: unknown[] = [];
  const follow = <Result>(result: Result, change: () => unknown): Result => {
    change();
    TSL.setCurrentStack((stacks.at(-1) ?? null) as never);
    return result;
  };
  intercept(backend, 'createNodeBuilder', (original, args) => {
    const builder = original(...args);
    intercept(builder, 'addStack', (add) => follow(add(), () => stacks.push(builder.stack)));
    intercept(builder, 'setActiveStack', (set, [stack]) => follow(set(stack), () => stacks.push(stack)));
    intercept(builder, 'removeStack', (remove) => follow(remove(), () => stacks.pop()));
    intercept(builder, 'removeActiveStack', (remove, [stack]) => follow(remove(stack), () => stacks.pop()));
    return builder;
  });
}
