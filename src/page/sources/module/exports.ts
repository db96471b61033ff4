import { PageProblem } from '../../runtime/page-problem.ts';
import type { BuiltScene } from '../../stage/scene-module.ts';

const HOOKS = ['moveCamera', 'update', 'render', 'dispose'] as const;

/** The function that a user's module must export by default. */
export function defaultFunction<Exported>(module: Record<string, unknown>, file: string, example: string): Exported {
  if (typeof module.default === 'function') return module.default as Exported;
  const names = Object.keys(module).filter((name) => name !== 'default');
  const found = 'default' in module ? 'its default export is not a function' : 'it has no default export';
  const others = names.length > 0 ? ` (it exports ${names.join(', ')})` : '';
  throw new PageProblem('scene', `${file}: ${found}${others}.`, `Write \`${example}\`.`);
}

/** Refuses what a scene module returned, unless it keeps the contract. */
export function assertBuiltScene(built: BuiltScene | undefined, file: string): void {
  if (!built?.scene?.isScene || !built.camera?.isCamera) {
    const lacking = built?.scene?.isScene ? 'camera' : 'scene';
    const hint = 'End the default export with `return { scene, camera }`.';
    throw new PageProblem('scene', `${file} returned no \`${lacking}\`.`, hint);
  }
  const hook = HOOKS.find((name) => built[name] && typeof built[name] !== 'function');
  if (hook) {
    const hint = `Return \`${hook}() { … }\`, or leave it out.`;
    throw new PageProblem('scene', `${file}: its \`${hook}\` is not a function.`, hint);
  }
}
