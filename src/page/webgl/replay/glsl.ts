import { TERM_END, TERM_START } from '../../renderer/shadow-terms.ts';
import { inVersion3, type ShaderStage } from '../glsl-version.ts';
import { withoutComments } from '../stock-glsl.ts';

/** A light of `WebGLRenderer` is marked by its type's place here times `MARKS_PER_TYPE`, plus its place in that type. */
export const MARKS_PER_TYPE = 64;
export const LIGHT_TYPES = ['directional', 'spot', 'point', 'sun'] as const;

/** The chunks look shadows up from a point that only their vertex shader knows: its `worldPosition` at this line. */
export const CHUNK_LOOKUP = 'vec4 shadowWorldPosition;';

/** A global `in`, `out` or `varying`. A function's parameters end at a bracket, and so do not match. */
const INTERFACE =
  /(?<=[;}\n][ \t]*)(?:layout\s*\([^)]*\)\s*)?(?:(?:flat|smooth|centroid)\s+)*(varying|in|out)\s+((?:(?:low|medium|high)p\s+)?(\w+)\s+([^;(){}]*));/g;

/** The index just after the bracket that closes the first one at or after `from`. */
function endOfCall(code: string, from: number): number {
  let depth = 0;
  for (let at = from; at < code.length; at++) {
    if (code[at] === '(') depth++;
    if (code[at] === ')' && --depth === 0) return at + 1;
  }
  return code.length;
}

/** Rewrites each call that starts with a match of `start`. From the last, so that earlier places still hold. */
export function wrapCalls(code: string, start: RegExp, wrap: (call: string, match: RegExpExecArray) => string): string {
  return [...code.matchAll(start)].reduceRight((text, match) => {
    const end = endOfCall(text, match.index);
    return text.slice(0, match.index) + wrap(text.slice(match.index, end), match) + text.slice(end);
  }, code);
}

const NODE_TERM = new RegExp(`${TERM_START.source}(.*?)${TERM_END.source}`, 'gs');
const CHUNK_TERM = new RegExp(
  `\\b(?!texture)\\w+\\s*\\(\\s*(${LIGHT_TYPES.join('|')})ShadowMap\\s*\\[([^\\]]+)\\]`,
  'g',
);

/**
 * Turns each shadow term into `sc_term(sc_enter(mark), term)`. A node material has marked its own. In `WebGLRenderer`'s
 * chunks a term is a call that is handed a light's map.
 */
export function markTerms(code: string): string {
  const plain = withoutComments(code.replace(NODE_TERM, 'sc_term(sc_enter($1), $2)'));
  return wrapCalls(plain, CHUNK_TERM, (call, [, type, index]) => {
    const mark = `${LIGHT_TYPES.indexOf(type as 'sun') * MARKS_PER_TYPE} + int(${index})`;
    return `sc_term(sc_enter(${mark}), ${call})`;
  });
}

/** A shader whose `main` has become `sc_main`, for a new one to call. `prelude` is declared ahead of its code. */
export function openShader(source: string, stage: ShaderStage, prelude = ''): string {
  const code = withoutComments(inVersion3(source, stage)).trimStart();
  // Extensions are named before any declaration, and the first of those is a precision.
  const at = /\bprecision\s/.exec(code)?.index ?? code.indexOf('\n') + 1;
  return `${code.slice(0, at)}\nprecision highp float;\nprecision highp int;\n${prelude}\n#define main sc_main\n${code.slice(at)}\n#undef main\nprecision highp float;\nprecision highp int;\n`;
}

/** Each draw of a multi-draw is run again by itself, and told its number. */
export function openVertexShader(source: string, prelude = ''): string {
  const isMulti = /#extension GL_ANGLE_multi_draw/.test(source);
  const code = isMulti ? source.replace(/(?<!#define )\bgl_DrawID\b/g, 'sc_drawId') : source;
  return openShader(code, 'vertex', `uniform int sc_drawId;\n${prelude}`);
}

export const plainVertexShader = (source: string): string => `${openVertexShader(source)}void main() { sc_main(); }`;

/** As `openShader`, with its outputs made plain variables. `SC_COLOUR` is then what it would have written first. */
export function openFragmentShader(source: string, prelude = ''): string {
  const code = openShader(source, 'fragment', prelude).replace(
    INTERFACE,
    (whole, qualifier, declaration, type, name) => {
      if (qualifier !== 'out') return whole;
      const colour = type === 'vec4' && /^\w+\s*$/.test(name) ? name : 'vec4(1.0)';
      return `${declaration};\n#ifndef SC_COLOUR\n#define SC_COLOUR ${colour}\n#endif\n`;
    },
  );
  return `${code}#ifndef SC_COLOUR\n#define SC_COLOUR vec4(1.0)\n#endif\n`;
}

/**
 * Rewrites the varyings of an opened shader. Only the compiler knows which of them are in force, so each scalar or
 * vector defines `SC_VARYING_<name>` where it stands, as `defineAs` says. Returns their names too.
 */
export function markVaryings(
  code: string,
  stage: ShaderStage,
  defineAs: (name: string, type: string) => string,
): [string, string[]] {
  const names = new Set<string>();
  const marked = code.replace(INTERFACE, (whole, qualifier, declaration, type, list: string) => {
    if (qualifier !== 'varying' && qualifier !== (stage === 'vertex' ? 'out' : 'in')) return whole;
    const plain = type.startsWith('mat')
      ? []
      : list.split(',').flatMap((each) => /^\s*(\w+)\s*$/.exec(each)?.[1] ?? []);
    for (const name of plain) names.add(name);
    const defines = plain.map(
      (name) => `\n#undef SC_VARYING_${name}\n#define SC_VARYING_${name} ${defineAs(name, type)}\n`,
    );
    return (stage === 'vertex' ? whole : `${declaration};`) + defines.join('');
  });
  return [marked, [...names]];
}
