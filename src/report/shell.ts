// The viewer bundles this file.

const posixQuoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
const powerShellQuoted = (text: string): string => `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`;

/** One word for the user's shell, whatever it holds. */
export function shellWord(text: string, isWindows: boolean): string {
  if (/^\w[\w@.:/-]*$|^[./][\w./-]*$/.test(text)) return text;
  return isWindows ? powerShellQuoted(text) : posixQuoted(text);
}

/** A command with these arguments after it, none of which can be taken for a flag. */
export const withArguments = (command: string, words: string[], isWindows: boolean): string =>
  [
    command,
    ...(words.some((word) => word.startsWith('-')) ? ['--'] : []),
    ...words.map((word) => shellWord(word, isWindows)),
  ].join(' ');
