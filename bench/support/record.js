// Every benchmark ends here. With `--record`, its table replaces its own block of docs/benchmarks.md.
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename } from 'node:path';

const PAGE = new URL('../../docs/benchmarks.md', import.meta.url);

// Taken out as this file is imported, so that no benchmark has to know of it.
const isRecording = process.argv.includes('--record');
process.argv = process.argv.filter((word) => word !== '--record');

export const describeMachine = ({ adapter, width, height, three, browser }) =>
  `${adapter.description || adapter.architecture} (${adapter.type}), ${availableParallelism()} cores, ${width}x${height}, three r${three}, ${browser}`;

/** Prints the command, the machine and the table as Markdown, and returns that. `name` is that of the block. */
export function record(machine, header, rows, name = basename(process.argv[1], '.js')) {
  const command = [
    'node',
    `bench/${basename(process.argv[1])}`,
    ...process.argv.slice(2).map((word) => basename(word)),
  ].join(' ');
  const table = [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
  const text = `\`${command}\` on ${machine}:\n\n${table}\n`;
  console.log(text);
  if (!isRecording) return text;
  const [page, block] = [readFileSync(PAGE, 'utf8'), new RegExp(`(?<=<!-- ${name} -->\n).*?(?=<!-- end -->)`, 's')];
  const added = `${page}\n## ${name}\n\n<!-- ${name} -->\n<!-- end -->\n`;
  writeFileSync(
    PAGE,
    (block.test(page) ? page : added).replace(block, () => `\n${text}\n`),
  );
  return text;
}
