import { PageProblem } from '../probes/page-problem.ts';

/** The function that a user's module must export by default. */
export function defaultFunction<Exported>(module: Record<string, unknown>, file: string, example: string): Exported {
  if (typeof module.default === 'function') return module.default as Exported;
  const names = Object.keys(module).filter((name) => name !== 'default');
  const found = 'default' in module ? 'its default export is not a function' : 'it has no default export';
  const others = names.length > 0 ? ` (it exports ${names.join(', ')})` : '';
  throw new PageProblem('scene', `${file}: ${found}${others}.`, `Write \`${example}\`.`);
}
