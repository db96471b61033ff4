import { join } from 'node:path';
import { topologyCode } from '../../judge/compare/topology-code.ts';
import type { TopologyKind } from '../../model/config/plan.ts';
import type { Picture } from '../../model/evidence/image.ts';
import type { PlannedCase } from '../../model/evidence/manifest.ts';
import type { Tuning } from '../../model/result/tuning.ts';
import { figuresOf, sunBeyondOneMap, tuningOf } from '../../tune/outcome.ts';
import { Search } from '../../tune/search.ts';
import { faultsOf } from '../../tune/trial.ts';
import type { Tuned } from './conclude.ts';
import { adopt, type Bench, type SavedTrial, trialsOf } from './trials.ts';

const WIDER_KINDS: TopologyKind[] = ['csm', 'clipmap'];

async function tryTopologies(
  bench: Bench,
  { plan, ...rest }: PlannedCase,
  after: SavedTrial,
): Promise<Tuning['topologies']> {
  const sun = sunBeyondOneMap(after);
  const tried: Tuning['topologies'] = [];
  for (const kind of sun === undefined ? [] : WIDER_KINDS) {
    const topologyPlan = { kind, light: sun === 'DirectionalLight' ? undefined : sun };
    const render = trialsOf(bench, { ...rest, plan: { ...plan, topologyPlan } });
    const best = await new Search(render, ['topology']).repair(
      await render(
        after.changes.filter(({ subject }) => subject !== 'light'),
        'search',
      ),
    );
    const code = best.judged.verdict === 'pass' ? topologyCode(topologyPlan, best.judged.numbers) : undefined;
    tried.push({ topology: kind, verdict: best.judged.verdict, numbers: figuresOf(best), code });
  }
  return tried;
}

/** The view of the worst fault, where the proof has it too. */
function sliderOf(before: SavedTrial, after: SavedTrial): Omit<Tuned, 'tuning'> {
  const [fault] = faultsOf(before);
  const pairs = before.samples.flatMap((was) => {
    const is = after.samples.find(({ view, frame }) => view === was.view && frame === was.frame);
    return is?.lights[0] && was.lights[0] ? [{ ...was, files: [was.lights[0].rendered, is.lights[0].rendered] }] : [];
  });
  const pair = pairs.find(({ view, frame }) => view === fault?.view && frame === fault.frame) ?? pairs[0];
  if (!pair || after.changes.length === 0) return { pictures: [] };
  const beforeFile = join(before.folder, pair.files[0]);
  const where = `view "${pair.view}", frame ${pair.frame}`;
  const pictures: Picture[] = [
    { file: 'before.png', role: 'before', group: 'tune', caption: `Before: ${where}` },
    { file: pair.files[1], role: 'after', group: 'tune', caption: `After: ${where}` },
  ];
  return { pictures, beforeFile };
}

/** Searches one case's settings, and leaves the evidence of their proof as the case's. */
async function tuneCase(bench: Bench, planned: PlannedCase): Promise<Tuned> {
  const search = new Search(trialsOf(bench, planned));
  const { before, after } = await search.run();
  const topologies = await tryTopologies(bench, planned, after);
  const slider = sliderOf(before, after);
  adopt(bench, after);
  return {
    tuning: tuningOf(
      planned.plan,
      bench.manifest.cases.map(({ plan }) => plan.scene),
      { before, after, topologies, trials: search.trials },
    ),
    ...slider,
  };
}

export async function tuneCases(bench: Bench, cases: PlannedCase[]): Promise<Tuned[]> {
  const tuned: Tuned[] = [];
  for (const planned of cases) tuned.push(await tuneCase(bench, planned));
  return tuned;
}
