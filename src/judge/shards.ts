import type { Manifest } from '../model/evidence/manifest.ts';
import type { Finding } from '../model/result/finding.ts';

/** A folder of evidence, by the name that the user gave it. */
export interface Shard {
  name: string;
  manifest: Manifest;
}

export interface MergedShards<Folder extends Shard> {
  /** The manifest of the whole run, with the shards that were found. */
  manifest: Manifest;
  /** By shard index. */
  owners: Map<number, Folder>;
  findings: Finding[];
}

const doubt = (name: string, message: string, hint: string): Finding => ({
  rule: `shard/${name}`,
  kind: 'setup',
  verdict: 'inconclusive',
  message,
  hint,
});

const missingShard = (index: number, count: number): Finding =>
  doubt('missing', `Shard ${index}/${count} is missing.`, 'Give `report` the folder of every shard.');

const sameRun = (a: Shard, b: Shard): boolean =>
  a.manifest.fingerprint === b.manifest.fingerprint && a.manifest.shards.count === b.manifest.shards.count;

/** Finds each shard's folder. The run is the one that most folders belong to; any irregularity is inconclusive. */
export function mergeShards<Folder extends Shard>(folders: Folder[]): MergedShards<Folder> {
  const kin = (folder: Shard): number => folders.filter((other) => sameRun(folder, other)).length;
  const reference = folders.reduce((best, folder) => (kin(folder) > kin(best) ? folder : best));
  const { count } = reference.manifest.shards;
  const owners = new Map<number, Folder>();
  const findings: Finding[] = [];

  for (const folder of folders) {
    if (!sameRun(folder, reference)) {
      const message = `${folder.name} is a foreign shard: its scenes, config, flags or shard count differ from those of ${reference.name}.`;
      findings.push(doubt('foreign', message, 'Capture every shard from one commit, with the same flags.'));
      continue;
    }
    for (const index of folder.manifest.shards.indices) {
      const owner = owners.get(index);
      if (!owner) owners.set(index, folder);
      else {
        const message = `Shard ${index}/${count} is duplicated: both ${owner.name} and ${folder.name} hold it.`;
        findings.push(doubt('duplicated', message, 'Give each shard once.'));
      }
    }
  }
  for (let index = 1; index <= count; index++) if (!owners.has(index)) findings.push(missingShard(index, count));

  const indices = [...owners.keys()].sort((a, b) => a - b);
  const capturedAt = [...owners.values()].map(({ manifest }) => manifest.capturedAt).sort()[0];
  return { manifest: { ...reference.manifest, capturedAt, shards: { indices, count } }, owners, findings };
}
