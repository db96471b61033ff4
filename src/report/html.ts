import { createHash } from 'node:crypto';
import { inspectionFileOf } from '../model/evidence/inspection.ts';
import type { Report } from '../model/result/report.ts';
import type { Reporter } from './reporter.ts';
import { viewerBundle } from './viewer-bundle.ts';
import { headline } from './wording.ts';

type Read = Parameters<Reporter['render']>[1];

const MOST_INSPECTION_BYTES = 8 * 2 ** 20;

/** The page may run its own script and show the pictures beside it. It can reach no network but a watch's own server. */
const contentPolicy = (script: string, isLive: boolean): string =>
  [
    "default-src 'none'",
    `script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`,
    "style-src 'unsafe-inline'",
    "img-src 'self' file: data:",
    ...(isLive ? ["connect-src 'self'"] : []),
  ].join('; ');

/** Users' text enters the page only as JSON, in which no tag can open. */
const dataBlock = (id: string, data: unknown): string =>
  `<script type="application/json" id="${id}">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>`;

/** By the path of their picture, those of findings first, for as long as the page stays quick to open. */
function inspectionsOf({ cases, proofs = [] }: Report, read: Read): Record<string, string> {
  const wanted = [...cases, ...proofs].flatMap(({ folder, pictures, findings }) =>
    pictures.map(({ file, group }) => ({
      folder,
      file,
      rank: findings.some(({ picture }) => picture === group) ? 0 : file.startsWith('path.') ? 2 : 1,
    })),
  );
  const found: Record<string, string> = {};
  let room = MOST_INSPECTION_BYTES;
  for (const { folder, file } of wanted.sort((a, b) => a.rank - b.rank)) {
    const [path, own] = [`${folder}/${file}`, inspectionFileOf(file)];
    const bytes = room > 0 && own && !(path in found) && read(`${folder}/${own}`);
    if (!bytes) continue;
    room -= bytes.length;
    found[path] = bytes.toString('base64');
  }
  return found;
}

/** One page that holds the viewer and the report. With a `liveVersion`, it asks its server for later ones. */
export async function reportPage(report: Report, read: Read | undefined, liveVersion?: number): Promise<string> {
  const { script, style } = await viewerBundle();
  return `<!doctype html>
<html lang="en"${liveVersion ? ` data-version="${liveVersion}"` : ''}>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${contentPolicy(script, liveVersion !== undefined)}">
<title>${headline(report)} · shadowcheck</title>
<link rel="icon" href="data:,">
<style>${style}</style>
<body>
<noscript><h1>${headline(report)}</h1><p>This page needs JavaScript. The findings are also in summary.md.</p></noscript>
${dataBlock('report', report)}
${dataBlock('inspections', read ? inspectionsOf(report, read) : {})}
<script>${script}</script>
</html>
`;
}

export const htmlReporter: Reporter = { file: 'index.html', render: reportPage };
