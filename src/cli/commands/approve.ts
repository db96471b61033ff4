import { join, resolve } from 'node:path';
import { knownAfter } from '../../judge/faults/record.ts';
import { endsCase, problemsOf } from '../../judge/problems.ts';
import { mergeShards } from '../../judge/shards.ts';
import { suggest } from '../../model/config/suggest.ts';
import { UsageError } from '../../model/errors.ts';
import type { BaselineRecord } from '../../model/evidence/baseline.ts';
import { goldenPartSchema } from '../../model/evidence/golden.ts';
import {
  casesOfShards,
  evidenceFolder,
  type Manifest,
  type PlannedCase,
  runIdOf,
} from '../../model/evidence/manifest.ts';
import { provenanceOf } from '../../model/evidence/provenance.ts';
import type { Finding } from '../../model/result/finding.ts';
import type { CaseReport } from '../../model/result/report.ts';
import { isFault } from '../../model/result/verdict.ts';
import { colours, terminalLines, terminalText } from '../../report/terminal/text.ts';
import { counted } from '../../report/wording.ts';
import { catalog } from '../../run/catalog.ts';
import { loadSettings } from '../../run/config/load.ts';
import { DEFAULT_BASELINES, outDirectory, type RunOptions } from '../../run/options.ts';
import { currentConfig, noRunIn } from '../../run/pipeline/saved-run.ts';
import { configuredCases } from '../../run/plan/cases.ts';
import { configOwning, ownerOf } from '../../run/plan/owner.ts';
import { type Approval, writeBaselines } from '../../store/approve.ts';
import { findRunFolders, type RunFolder, readEvidence, readReport } from '../../store/evidence.ts';
import { shownPath } from '../../store/input-file.ts';
import { editKnownFaults } from '../../store/known-faults.ts';

type Approved = { approval: Approval; planned: PlannedCase; judged: CaseReport };
type Outcome = { id: string } & (Approved | { refusal: string } | { skipped: true });

function measuredValues({ numbers }: CaseReport, metrics: string[]): Record<string, number> {
  const known = metrics.flatMap((metric) => {
    const value = numbers[metric]?.value ?? null;
    return value === null ? [] : [[metric, value]];
  });
  return Object.fromEntries(known);
}

function prepare(planned: PlannedCase, { directory, manifest }: RunFolder, judged?: CaseReport): Outcome {
  const { id, scene, topology } = planned.plan;
  if (judged?.verdict === 'skipped') return { id, skipped: true };
  if (manifest.command === 'tune')
    return {
      id,
      refusal: 'It is from tune. Apply the settings, check the scene with `shadowcheck run`, and approve that.',
    };
  const evidenceDirectory = join(directory, evidenceFolder(planned));
  const evidence = readEvidence(evidenceDirectory, manifest.fingerprint)?.evidence;
  if (!evidence || !judged) return { id, refusal: 'Its evidence is missing or incomplete.' };
  const problem = problemsOf(evidence).find((met) => endsCase(met) || met.kind === 'validation');
  const { environment, parts } = evidence;
  if (problem || !environment) return { id, refusal: problem?.message ?? 'It never reached a device.' };

  const origin = {
    provenance: provenanceOf(evidence.plan, environment),
    three: environment.three,
    browser: environment.browser,
    cpu: environment.cpu,
  };
  // A golden's own numbers say how far the old baseline was, which means nothing once it is replaced.
  const measurements = catalog.checks
    .filter((check) => check.id !== 'golden')
    .map((check) => [check.id, { ...origin, values: measuredValues(judged, Object.keys(check.metrics)) }] as const)
    .filter(([, { values }]) => Object.keys(values).length > 0);
  const pictures =
    parts.golden === undefined ? undefined : { ...origin, files: goldenPartSchema.parse(parts.golden).files };
  const record = {
    scene,
    topology,
    revision: planned.revision,
    owner: ownerOf(planned, manifest),
    pictures,
    measurements: Object.fromEntries(measurements),
  };
  return { id, approval: { record, environment, evidenceDirectory }, planned, judged };
}

/** A filter that is exactly a case id or a scene name means only that; any other is a part of ids. */
function matcher(filters: string[], { cases }: Manifest): (id: string, scene: string) => boolean {
  const isExact = (filter: string): boolean => cases.some(({ plan }) => [plan.id, plan.scene].includes(filter));
  return (id, scene) =>
    filters.length === 0 ||
    filters.some((filter) => (isExact(filter) ? [id, scene].includes(filter) : id.includes(filter)));
}

/** The folders of the run that `--run` names: all the shards, or the one whose own report gave the id. */
function foldersOfRun(out: string, id: string | undefined): RunFolder[] {
  const folders = findRunFolders(out);
  const whole = folders.length > 0 ? mergeShards(folders).manifest : null;
  const own = folders.find(({ manifest }) => runIdOf(manifest) === id);
  if (own) return [own];
  if (whole && (id === undefined || runIdOf(whole) === id)) return folders;
  if (id === undefined) throw noRunIn([out]);
  const held = whole ? `the run ${runIdOf(whole)}, captured at ${whole.capturedAt}, and not ${id}` : 'no run';
  throw new UsageError(
    `${shownPath(out)} holds ${held}. Nothing was approved.\nAdd --out FOLDER, where FOLDER has the index.html that gave this command, such as the unzipped CI artifact.`,
  );
}

/**
 * Neither a run of a few scenes nor an old artifact may make orphans, so the config counts as it was and as it is.
 * Another config's baselines are never orphans. Those that name no config may be anyone's: unless the filter names
 * them, they join `doubtful`.
 */
async function orphanTest(
  manifest: Manifest,
  filters: string[],
  doubtful: Set<string>,
  configFlag?: string,
): Promise<(record: BaselineRecord) => boolean> {
  const { cases, config } = manifest;
  if (!config)
    throw new UsageError(
      '--prune needs a run that had a config: without one, every other baseline would be an orphan.',
    );
  const current = configuredCases(await loadSettings(currentConfig(manifest, configFlag)));
  const wanted = [...config.cases, ...current, ...cases.map(({ plan }) => plan)];
  const [matches, ownId] = [matcher(filters, manifest), configOwning(manifest)?.id];
  return ({ scene, topology, owner }) => {
    const id = `${scene}/${topology}`;
    if (!matches(id, scene) || wanted.some((kept) => kept.scene === scene && kept.topology === topology)) return false;
    if (owner?.config) return owner.config.id === ownId;
    if (!filters.includes(id) && !filters.includes(scene)) doubtful.add(id);
    return !doubtful.has(id);
  };
}

/** Returns the line that says what the case's known faults now are. */
async function recordFaults(
  root: string,
  { approval, planned, judged }: Approved,
  mode: 'accept' | 'prune',
): Promise<string> {
  const of = { planned, owner: approval.record.owner, environment: approval.environment };
  const [before, after] = await editKnownFaults(root, of, (earlier) => knownAfter(judged, earlier, mode));
  const were = before.length > 0 ? `, where there were ${before.length}` : '';
  return `known    ${terminalText(judged.id)}: ${counted(after.length, 'fault')}${were}`;
}

function outcomeLine(outcome: Outcome, acceptsFaults: boolean): string {
  const id = terminalText(outcome.id);
  if ('skipped' in outcome) return colours.dim(`skipped  ${id}`);
  if ('refusal' in outcome) return `${colours.red('refused')}  ${id}\n${terminalLines(outcome.refusal, '  ')}`;
  const pictures = counted(outcome.approval.record.pictures?.files.length ?? 0, 'picture');
  const { findings, faults = [] } = outcome.judged;
  const isAccepted = ({ rule }: Finding): boolean =>
    acceptsFaults && faults.some((fault) => fault.rule === rule && fault.verdict === 'fail');
  const open = findings.filter((finding) => isFault(finding) && !isAccepted(finding)).length;
  const warning = open > 0 ? colours.yellow(`; approving does not settle its ${counted(open, 'fault')}`) : '';
  return `${colours.green('approved')} ${id}: ${pictures} and its measurements${warning}`;
}

export async function approveCommand(
  filters: string[],
  options: RunOptions & { prune?: boolean; knownFaults?: boolean; run?: string },
): Promise<number> {
  const folders = foldersOfRun(outDirectory(options), options.run);
  const { manifest, findings } = mergeShards(folders);
  const mixed = findings.find(({ rule }) => rule !== 'shard/missing');
  if (mixed) throw new UsageError(`${mixed.message} Choose one folder with --out.`);

  if (options.knownFaults && manifest.command !== 'run')
    throw new UsageError(`--known-faults takes the faults of \`run\`, and the last command was ${manifest.command}.`);

  const matches = matcher(filters, manifest);
  const outcomes = folders.flatMap((folder) => {
    const judged = new Map(readReport(folder.directory).cases.map((report) => [report.id, report]));
    const chosen = casesOfShards(folder.manifest).filter(({ plan }) => matches(plan.id, plan.scene));
    return chosen.map((planned) => prepare(planned, folder, judged.get(planned.plan.id)));
  });
  if (options.knownFaults && outcomes.some((outcome) => 'judged' in outcome && !outcome.judged.faults))
    throw new UsageError('This report does not list its faults one by one. Run `shadowcheck report` first.');
  const plans = casesOfShards(manifest).map(({ plan }) => plan);
  const idle = filters.find((filter) => !plans.some(({ id, scene }) => matcher([filter], manifest)(id, scene)));
  if (idle !== undefined && !options.prune)
    throw new UsageError(
      `No case of the last run matches "${idle}". ${suggest(
        idle,
        plans.map(({ id }) => id),
      )}`,
    );

  const approvals = outcomes.flatMap((outcome) => ('approval' in outcome ? outcome.approval : []));
  const root = resolve(options.baselines ?? DEFAULT_BASELINES);
  const doubtful = new Set<string>();
  const prunesCases = options.prune && (manifest.config || !options.knownFaults);
  const isOrphan = prunesCases ? await orphanTest(manifest, filters, doubtful, options.config) : undefined;
  // A remote browser brings its own adapter, whatever the plan asked for.
  const adapter = approvals[0]?.environment.adapter.type ?? manifest.cases[0].plan.adapter;
  const pruned = approvals.length > 0 || isOrphan ? await writeBaselines(root, adapter, approvals, isOrphan) : [];

  const mode = options.prune ? 'prune' : 'accept';
  for (const outcome of outcomes) {
    console.log(outcomeLine(outcome, Boolean(options.knownFaults) && mode === 'accept'));
    if (options.knownFaults && 'approval' in outcome) console.log(await recordFaults(root, outcome, mode));
  }
  for (const { scene, topology } of pruned) console.log(`pruned   ${terminalText(`${scene}/${topology}`)}`);
  for (const id of doubtful)
    console.log(
      terminalText(`kept     ${id}: it names no config. If no other has it, give its id to approve --prune.`),
    );
  console.log(`${counted(approvals.length, 'case')} approved in ${terminalText(shownPath(root))}.`);
  const incomplete = outcomes.some((outcome) => 'refusal' in outcome) || approvals.length + pruned.length === 0;
  return incomplete ? 3 : 0;
}
