import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { FINDING_KINDS } from '../src/model/result/finding.ts';
import { project, ROOT, shadowcheck } from './support/cli.ts';
import { read } from './support/tiny-project.ts';

test('the metrics and rules pages are current', () => {
  const fresh = project();
  execFileSync(process.execPath, [join(ROOT, 'scripts/docs.js'), fresh]);
  for (const page of ['metrics.md', 'rules.md'])
    expect(read(ROOT, 'docs/reference', page), 'Run `npm run docs`').toBe(read(fresh, page));
});

test('the commands page has every flag of run', async () => {
  const { output } = await shadowcheck(project(), ['run', '--help']);
  const page = read(ROOT, 'docs/reference/commands.md');
  expect(output.match(/--[a-z]+/g).filter((flag) => !page.includes(`\`${flag}`))).toEqual([]);
});

test("the config page's example is a valid config", async () => {
  const [, example] = /```ts\n(.*?)```/s.exec(read(ROOT, 'docs/reference/config.md'));
  const { code, output } = await shadowcheck(project({ 'shadowcheck.config.ts': example }), ['list', 'cases']);
  expect([code, output]).toEqual([0, expect.stringContaining('harbour/cascades')]);
});

test('every kind of finding has its page, which the README links to', () => {
  const readme = read(ROOT, 'README.md');
  expect(FINDING_KINDS.filter((kind) => !readme.includes(`(docs/faults/${kind}.md)`))).toEqual([]);
});

test('every link in the manual, and every file that the requirements name, exists', () => {
  const pages = [
    'README.md',
    ...readdirSync(join(ROOT, 'docs'), { recursive: true }).flatMap((file) =>
      file.endsWith('.md') ? `docs/${file}` : [],
    ),
  ];
  const anchorsOf = (file) =>
    read(ROOT, file)
      .match(/(?<=^#+ ).*/gm)
      .map((title) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      )
      .map((anchor, index, all) => (all.indexOf(anchor) < index ? `${anchor}-1` : anchor));
  const broken = pages.flatMap((page) =>
    [...read(ROOT, page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, target, anchor]) => {
      const file = target ? join(dirname(page), target) : page;
      return existsSync(join(ROOT, file)) && (!anchor || anchorsOf(file).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
  const named = read(ROOT, 'docs/requirements.md').match(/(?<=`)[\w./-]+(\.ts|\/)(?=`)/g);
  expect(
    named.filter((file) =>
      ['', 'src', 'test/smoke', 'test/full'].every((folder) => !existsSync(join(ROOT, folder, file))),
    ),
  ).toEqual([]);
});
