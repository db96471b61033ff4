import type { Report } from '../../model/result/report.ts';
import { countChanges, describePartial } from '../changes.ts';
import { LIVE_EVENTS, type LiveState } from '../live-state.ts';
import { headline } from '../wording.ts';
import { type Child, el, fill } from './dom.ts';
import { linkTo } from './route.ts';
import { verdictMark } from './widgets/badges.ts';

const root = document.documentElement;
const OUTDATED = 'This report is from before the save.';

/** Present where a watch serves the page. */
export const liveVersion = (): string | undefined => root.dataset.version;

function statusOf(report: Report, { phase, text = '' }: LiveState): Child {
  if (phase === 'saved') return el('p', {}, `Checking… ${OUTDATED}`);
  if (phase === 'failed') return [verdictMark('inconclusive'), el('p', {}, `${OUTDATED} ${text}`)];
  const { against, verdict } = report;
  const whole = `${headline(report)}${against ? ` (since the last whole verdict: ${countChanges(against)})` : ''}.`;
  return [
    verdictMark(verdict),
    el('p', {}, phase === 'partial' ? describePartial(report, text) : whole),
    against && el('a', { class: 'manual-link', href: linkTo({ page: 'changes' }) }, 'What changed'),
  ];
}

async function takeLatestData(): Promise<void> {
  const latest = new DOMParser().parseFromString(await (await fetch('.')).text(), 'text/html');
  for (const block of latest.querySelectorAll('[type="application/json"]'))
    document.getElementById(block.id)?.replaceWith(block);
  document.title = latest.title;
  root.dataset.version = latest.documentElement.dataset.version;
}

/** Keeps the page in step with its watch. `redraw` shows the report that the document then holds, and returns it. */
export function followWatch(first: Report, redraw: () => Report): void {
  const bar = el('aside', { class: 'live', role: 'status' });
  document.body.append(bar);
  let [report, queue] = [first, Promise.resolve()];
  function show(phase: string, status: Child): void {
    root.dataset.phase = phase;
    fill(bar, status);
  }
  const showEnd = (): void => show('ended', el('p', {}, 'The watch has ended, and this page no longer changes.'));
  async function take(state: LiveState): Promise<void> {
    if (state.version > Number(liveVersion())) {
      await takeLatestData();
      report = redraw();
    }
    if (state.version === Number(liveVersion())) show(state.phase, statusOf(report, state));
  }
  const events = new EventSource(LIVE_EVENTS);
  events.addEventListener('error', showEnd);
  events.addEventListener('message', ({ data }) => {
    queue = queue.then(() => take(JSON.parse(data))).catch(showEnd);
  });
}
