import { join } from 'node:path';
import { type AuditInput, auditOf } from '../../judge/audit/audit.ts';
import { UsageError } from '../../model/errors.ts';
import { auditedReportSchema } from '../../model/result/audit.ts';
import { auditMarkdown, auditTerminal } from '../../report/audit.ts';
import { catalog } from '../../run/catalog.ts';
import { loadSettings } from '../../run/config/load.ts';
import { findConfig } from '../../run/config/read.ts';
import { outDirectory, type RunOptions } from '../../run/options.ts';
import { gatesNow } from '../../run/pipeline/saved-run.ts';
import { choice } from '../../run/plan/flags.ts';
import { findRunFolders, holdsRun, REPORT_FILE, readRunFolder } from '../../store/evidence.ts';
import { shownPath } from '../../store/input-file.ts';
import { publish } from '../../store/output.ts';
import { readStored, storedJson } from '../../store/stored-json.ts';

type Subject = AuditInput & { warnings: string[] };

async function lastRun(out: string, configFlag?: string): Promise<Subject> {
  const { manifest } = readRunFolder(out);
  const report = readStored(join(out, REPORT_FILE), auditedReportSchema, 'Run again.');
  // A config that was written after the run is audited too.
  const config = configFlag ?? (manifest.config === null ? (findConfig() ?? undefined) : undefined);
  const { edits, ...declared } = await gatesNow(manifest, config);
  const judgeAgain = `shadowcheck report${config === configFlag ? '' : ' --config'}`;
  const warnings = edits.map(({ message }) => `${message} \`${judgeAgain}\` judges the evidence under the new ones.`);
  const changed = Object.keys(declared.changed).join(', ');
  if (changed) warnings.push(`The run was not captured with the config's present ${changed}. Run again.`);
  return { ...declared, ...report, capturedGates: manifest.gates, warnings };
}

async function configAlone(configFlag?: string): Promise<Subject> {
  const file = findConfig(configFlag);
  if (file === null) throw new UsageError('There is neither a shadowcheck.config nor a run here to audit.');
  const warnings = ['Nothing has been captured, so there are no measurements or margins yet.'];
  return { ...(await loadSettings(file)), capturedGates: null, cases: [], warnings };
}

export async function auditCommand(options: RunOptions & { format?: string }): Promise<number> {
  const format = choice('--format', options.format ?? 'terminal', ['terminal', 'markdown', 'json'] as const);
  const out = outDirectory(options);
  if (!holdsRun(out) && findRunFolders(out).length > 0)
    throw new UsageError(
      `${shownPath(out)} holds runs in its subfolders. Merge them with \`report\`, or name one with --out.`,
    );
  const { warnings, ...input } = await (holdsRun(out) ? lastRun(out, options.config) : configAlone(options.config));
  const audit = auditOf(input, catalog);
  const render = {
    terminal: () => auditTerminal(audit, warnings),
    markdown: () => auditMarkdown(audit, warnings),
    json: () => storedJson({ ...audit, warnings }),
  };
  const texts = new Map([
    ['audit.md', render.markdown],
    ['audit.json', render.json],
  ]);
  await publish(out, { copies: new Map(), texts }, 'add');
  console.log(render[format]().trimEnd());
  return audit.verdict === 'pass' ? 0 : 1;
}
