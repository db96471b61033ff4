import { PageProblem } from '../../runtime/page-problem.ts';

export interface Parameter {
  /** As written, attributes included. */
  declaration: string;
  name: string;
  type: string;
  builtin?: string;
}

/** A shader whose entry point has become the plain function `sc_main`, for a new entry point to call. */
export interface OpenedShader {
  code: string;
  parameters: Parameter[];
  returnType: string;
}

/** Every shader that three builds has one `main`, with loose parameters and a struct for a result. */
const ENTRY_POINT = /@(?:vertex|fragment)\s+fn main\(([^{]*?)\)\s*->\s*(\w+)\s*\{/;
const PARAMETER = /((?:@\w+\s*(?:\([^)]*\))?\s*)+)(\w+)\s*:\s*([\w<> ]+)/g;

const READ_VARIABLE = /\bvar (DiffuseColor|Output|normalView|transformedNormalView|shadowPositionWorld) : [^;=]+;/g;

/** Older revisions declare within `main` the variables that probes read after it. */
function hoistVariables(code: string): string {
  const main = code.indexOf('fn sc_main(');
  const hoisted = (code.slice(main).match(READ_VARIABLE) ?? []).map((each) => each.replace('var', 'var<private>'));
  return code.slice(0, main) + hoisted.join('\n') + code.slice(main).replace(READ_VARIABLE, '');
}

export function openShader(source: string): OpenedShader {
  const entry = ENTRY_POINT.exec(source);
  if (!entry) throw new PageProblem('unobservable', 'A material draws with a shader that three did not build.');
  const parameters = [...entry[1].matchAll(PARAMETER)].map(([declaration, attributes, name, type]) => ({
    declaration,
    name,
    type: type.trim(),
    builtin: /@builtin\s*\(\s*(\w+)/.exec(attributes)?.[1],
  }));
  const signature = parameters.map(({ name, type }) => `${name}: ${type}`).join(', ');
  return {
    code: hoistVariables(source.replace(ENTRY_POINT, `fn sc_main(${signature}) -> ${entry[2]} {`)),
    parameters,
    returnType: entry[2],
  };
}

/** The declarations for a new entry point that takes what the old one took, and these builtins besides. */
export function withBuiltins<Builtin extends string>(
  { parameters }: OpenedShader,
  types: Record<Builtin, string>,
): { declarations: string; names: Record<Builtin, string> } {
  const declarations = parameters.map(({ declaration }) => declaration);
  const names = {} as Record<Builtin, string>;
  for (const builtin of Object.keys(types) as Builtin[]) {
    const existing = parameters.find((parameter) => parameter.builtin === builtin);
    names[builtin] = existing?.name ?? `sc_${builtin}`;
    if (!existing) declarations.push(`@builtin(${builtin}) sc_${builtin}: ${types[builtin]}`);
  }
  return { declarations: declarations.join(', '), names };
}

export const callMain = ({ parameters }: OpenedShader): string =>
  `sc_main(${parameters.map(({ name }) => name).join(', ')})`;

/** An expression for one of three's shader variables after `sc_main` has run, if this shader has it. */
export const privateVariable = ({ code }: OpenedShader, name: string): string | null =>
  new RegExp(`var<private>\\s+${name}\\s*:`).test(code) ? name : null;

/** The opacity of the fragment that `sc_main` has just shaded. */
export const opacityOf = (shader: OpenedShader): string =>
  privateVariable(shader, 'DiffuseColor') ? 'DiffuseColor.w' : '1.0';
