const COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//g;
/** An operator between spaces, or a call of anything but a constructor. */
const OPERATION =
  / (?:[-+*/<>]=?|&&|\|\||[=!]=) |\b(?!(?:vec\d\w?|mat\dx\d\w?|[fiu]32|bool|array|if|for|while|switch|return)\b)\w+\(/g;
/** No statement may stand before these. */
const CLAUSE = /^\s*(?:else|case|default)\b/;

/** Makes each run of WGSL between two braces of a function add its number of operations to `counter`. */
export function countOperations(code: string, counter: string): string {
  const bare = code.replace(COMMENT, (comment) => ' '.repeat(comment.length));
  let depth = 0;
  let isFunction = false;
  const runs = [...bare.matchAll(/([^{}]*)([{}]|$)/g)].map(({ index, 0: whole, 1: run, 2: brace }) => {
    const operations = depth > 0 && isFunction && !CLAUSE.test(run) ? (run.match(OPERATION)?.length ?? 0) : 0;
    if (depth === 0) isFunction = /\bfn\s/.test(run);
    depth += brace === '{' ? 1 : -1;
    return (operations > 0 ? ` ${counter} += ${operations}.0;` : '') + code.slice(index, index + whole.length);
  });
  return runs.join('');
}
