import { oneLine } from './one-line.ts';

// Markup, HTML and entities, table borders, maths, and what would start a list or a heading at the head of a line.
const MARKUP = /[\\`*_[\]<>&|~$#]|(?<=^\s*)[-+=]|(?<=^\s*\d+)[.)](?= |$)/g;
// GitHub makes mentions, issue links, emoji and autolinks after it has undone the escapes. A word joiner stops them.
const LINK_TRIGGER = /@(?=\w)|#(?=\d)|:(?=\/\/|(?:100|1234|\d*[a-z_+-][\w+-]*):)|\bwww(?=\.)/gi;

/** Text that reads the same once rendered as GitHub's Markdown, on one line, also in a table cell. */
export const markdownText = (text: string): string =>
  oneLine(text).replace(LINK_TRIGGER, '$&\u2060').replace(MARKUP, '\\$&');

/** A table of plain text: it escapes every cell. */
export function markdownTable(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const [head, ...body] = [header, ...rows].map((cells) => line(cells.map(markdownText)));
  return [head, line(header.map(() => '---')), ...body].join('\n');
}

/** A fenced block that nothing in `code` can close. */
export function markdownCode(code: string, language: string): string {
  const longestRun = Math.max(2, ...(code.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}
