import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodePng } from '../../capture/encode-png.ts';
import { lampWaivers } from '../../judge/compare/lamps.ts';
import { undecidedCache } from '../../judge/compare/undecided-cache.ts';
import { type JudgedCase, judgeCase, unjudgedCase } from '../../judge/judge-case.ts';
import { wrongInput } from '../../judge/problems.ts';
import { type Gates, NO_GATES } from '../../model/config/gates.ts';
import { messageOf, UsageError } from '../../model/errors.ts';
import type { Image } from '../../model/evidence/image.ts';
import { evidenceFolder, type Manifest, type PlannedCase } from '../../model/evidence/manifest.ts';
import type { Finding } from '../../model/result/finding.ts';
import type { CaseReport } from '../../model/result/report.ts';
import { fileNameSchema } from '../../model/result/schemas.ts';
import type { Tuning } from '../../model/result/tuning.ts';
import { type Approvals, readApprovals } from '../../store/baselines.ts';
import { readDecision } from '../../store/decisions.ts';
import { EVIDENCE_FILE, readEvidence } from '../../store/evidence.ts';
import { readText } from '../../store/input-file.ts';
import { readKnownFaults } from '../../store/known-faults.ts';
import { readPng } from '../../store/png.ts';
import { samplesIn } from '../../store/samples.ts';
import { NewerFormatError } from '../../store/stored-json.ts';
import { catalog } from '../catalog.ts';
import { DEFAULT_BASELINES, type RunOptions } from '../options.ts';
import { ownerOf } from '../plan/owner.ts';
import { sourceInConfig } from '../plan/scenes.ts';
import { adviseApproval, approveCommand } from './approve-command.ts';

export interface Judging {
  manifest: Manifest;
  /** The gates to judge under; the manifest has those of the capture. */
  gates: Gates;
  options: RunOptions;
  /** For the pictures that judging makes. */
  scratch: string;
  /** Filled with every file that the report needs: where it goes in the output, and where it is now. */
  copies: Map<string, string>;
  /** Those of `tune` that pass. */
  proved?: Pick<Tuning, 'case' | 'changes'>[];
}

const NO_EVIDENCE: Finding = {
  rule: 'judge/no-evidence',
  kind: 'setup',
  verdict: 'inconclusive',
  message: 'The evidence of this case is missing or incomplete.',
  hint: 'Give `report` the whole output folder of every shard.',
};

const NO_APPROVALS: Approvals = { baseline: null, measurements: [] };

export function keepPicture({ scratch, copies }: Judging, folder: string, file: string, image: Image): void {
  const path = join(scratch, folder, fileNameSchema.parse(file));
  mkdirSync(join(scratch, folder), { recursive: true });
  writeFileSync(path, encodePng(image));
  copies.set(`${folder}/${file}`, path);
}

/** A damaged baseline or record is wrong input, but the case is judged without it, so that it can be replaced. */
function readOr<Value>(absent: Value, faults: Finding[], read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    faults.push(wrongInput(error));
    return absent;
  }
}

/** A Measured budget guards one topology against its own past, so it cannot rank it against others, or against other settings. */
const gatesInForce = ({ manifest, gates }: Judging): Gates =>
  manifest.command !== 'run' ? { ...gates, budgets: gates.budgets.filter(({ label }) => label === 'Gated') } : gates;

function cacheWarnings(planned: PlannedCase, manifest: Manifest, root: string): Finding[] {
  const { plan, configured } = planned;
  if (!configured || manifest.command !== 'run' || plan.topologyPlan.kind !== 'clipmap') return [];
  const owner = ownerOf(planned, manifest);
  return undecidedCache(plan.scene, sourceInConfig(planned, manifest), readDecision(root, plan.scene, owner));
}

function judgeFolder(planned: PlannedCase, directory: string, judging: Judging): JudgedCase {
  const stored = readEvidence(directory, judging.manifest.fingerprint);
  if (stored?.evidence.plan.id !== planned.plan.id) return unjudgedCase(NO_EVIDENCE);
  const { evidence, files } = stored;
  for (const file of [EVIDENCE_FILE, ...files, ...samplesIn(directory)])
    judging.copies.set(`${evidenceFolder(planned)}/${file}`, join(directory, file));

  const beside = (file: string): string => join(directory, fileNameSchema.parse(file));
  const root = judging.options.baselines ?? DEFAULT_BASELINES;
  const { environment } = evidence;
  const faults: Finding[] = [];
  const owner = ownerOf(planned, judging.manifest);
  // `tune` is there to cure known faults, and `compare` must not favour the topology whose faults are known.
  const knownFaults =
    environment && judging.manifest.command === 'run'
      ? readOr([], faults, () => readKnownFaults(root, { planned, owner, environment }))
      : undefined;
  const approvals = environment
    ? readOr(NO_APPROVALS, faults, () => readApprovals(root, planned, owner, environment))
    : NO_APPROVALS;
  const warnings = readOr([], faults, () => cacheWarnings(planned, judging.manifest, root));
  const gates = planned.configured ? gatesInForce(judging) : NO_GATES;
  const ofLamps = judging.manifest.command === 'compare' ? lampWaivers(evidence) : [];
  const judged = judgeCase(
    {
      evidence,
      image: (file) => readPng(beside(file)),
      text: (file) => readText(beside(file)),
      ...approvals,
      knownFaults,
      gates: { ...gates, waivers: [...gates.waivers, ...ofLamps] },
      capturedGates: judging.manifest.gates,
      proved: judging.proved?.find((tuning) => tuning.case === planned.plan.id)?.changes,
    },
    catalog,
  );
  const findings = [...faults, ...judged.findings, ...warnings];
  return { ...judged, verdict: faults.length > 0 ? 'fail' : judged.verdict, findings };
}

/** Whatever is wrong with one case's files is that case's result. A newer shadowcheck's must not be written over. */
function judgeAlone(planned: PlannedCase, directory: string, judging: Judging): JudgedCase {
  try {
    return judgeFolder(planned, directory, judging);
  } catch (error) {
    if (error instanceof NewerFormatError) throw error;
    if (error instanceof UsageError) return unjudgedCase(wrongInput(error));
    const message = `This case could not be judged: ${messageOf(error)}`;
    return unjudgedCase({ ...NO_EVIDENCE, message, hint: 'Please report this.' });
  }
}

/** Judges one case from the run folder that holds it; null for a case whose shard is missing. */
export function judgeSavedCase(planned: PlannedCase, runDirectory: string | null, judging: Judging): CaseReport {
  const { id, scene, topology, topologyPlan } = planned.plan;
  const folder = evidenceFolder(planned);
  const { verdict, pictures, ...judged } = runDirectory
    ? judgeAlone(planned, join(runDirectory, folder), judging)
    : unjudgedCase(NO_EVIDENCE);
  for (const { file, image } of pictures) if (image) keepPicture(judging, folder, file, image);
  return {
    id,
    scene,
    topology,
    kind: topologyPlan.kind,
    source: planned.source,
    verdict,
    folder,
    ...judged,
    pictures: pictures.map(({ image: _, ...picture }) => picture),
    ...adviseApproval(judged.findings, approveCommand(judging.options, judging.manifest, [id])),
  };
}
