import { messageOf } from '../../model/errors.ts';
import type { Problem } from '../../model/evidence/case.ts';
import { CaptureProblem } from '../step.ts';
import { type AppPage, NOT_CALM, wasReplaced } from './app-page.ts';
import { placesIn } from './places.ts';
import { WayIn } from './way-in.ts';

/** How long a page may sit idle, with nothing to check in it, before that is taken as its answer. */
const PATIENCE_MS = 8000;
/** The same once the cause is known, as when it has thrown or failed to load something. */
const PATIENCE_WITH_CAUSE_MS = 1000;

const SOUND_OR_FONT = /\.(mp3|ogg|wav|m4a|woff2?|[ot]tf)([?#]|$)/i;
const PICTURE = /\.(png|jpe?g|webp|avif|gif|ktx2?|basis|dds|tga|hdr|exr)([?#]|$)/i;

/** A texture that the app's own server lacks is a broken build, and may hide a fault. Another host's is not ours to mend. */
const isDispensable = (url: string, page: string): boolean =>
  SOUND_OR_FONT.test(url) || (PICTURE.test(url) && new URL(url, page).origin !== new URL(page).origin);

/** An error or a missing file says more than the silence that follows from it. */
export function explained(obstacle: Problem, { errors: [error], traffic }: AppPage): Problem {
  const [failure] = traffic.failures;
  const [place] = placesIn(error?.stack ?? '');
  const causes = [
    error !== undefined && `It threw${place ? ` at ${place}` : ''}: ${messageOf(error).split('\n')[0]}`,
    failure && `A request failed: ${failure}`,
  ].filter(Boolean);
  if (causes.length === 0) return obstacle;
  const hint = 'Open the address in Chrome and look at its console.';
  return { ...obstacle, message: [obstacle.message, ...causes].join('\n'), hint };
}

/** Whether a page that has thrown or failed to load something has done nothing since. */
export const hasGivenUp = ({ status, errors, traffic, idleMs }: AppPage): boolean =>
  Boolean(status?.isCalm && status.obstacle) && errors.length + traffic.failures.size > 0 && idleMs > PATIENCE_MS;

/** Until its globals exist, the expression may well throw. */
async function unmetCondition({ page }: AppPage, ready: string): Promise<Problem | null> {
  const outcome = await page
    .evaluate(`(async () => Boolean(await (${ready.replace(/;\s*$/, '')}\n)))()`)
    .catch((error) => {
      if (wasReplaced(error)) throw error;
      return error as Error;
    });
  if (outcome === true) return null;
  const why = outcome instanceof Error ? `: it throws "${outcome.message.split('\n')[0]}"` : '';
  const message = `The \`ready\` condition never became true${why}.`;
  return { kind: 'scene', message, hint: 'Correct it, or raise `timeoutSeconds`.' };
}

/** Throws what keeps the app from being checked, once more waiting is unlikely to help. Until then, returns it. */
function obstacleOf(app: AppPage): Problem | null {
  const { status, errors, traffic, idleMs } = app;
  if (!status?.obstacle) return status?.isCalm ? null : NOT_CALM;
  const problem = status.isHopeless ? status.obstacle : explained(status.obstacle, app);
  const isExplained = status.isHopeless || errors.length + traffic.failures.size > 0;
  const patienceMs = isExplained ? PATIENCE_WITH_CAUSE_MS : PATIENCE_MS;
  if (problem.kind !== 'timeout' && status.isCalm && idleMs > patienceMs) throw new CaptureProblem(problem);
  return problem;
}

/** Runs the app until it has loaded and draws a scene with shadows, and until `ready`, if given, is true. */
export async function awaitReadiness(
  app: AppPage,
  ready: string | undefined,
  note: (text: string) => void,
): Promise<void> {
  if (ready) {
    await app.until(async () => {
      if (app.status?.isHopeless) return obstacleOf(app);
      const unmet = await unmetCondition(app, ready);
      return unmet && explained(unmet, app);
    });
    await app.disturb();
  }
  const wayIn = new WayIn(app);
  await app.until(async () => {
    const { obstacle, isCalm, isHopeless, hasProgressed } = app.status ?? {};
    const isStuck = !ready && obstacle?.kind === 'scene' && isCalm && !isHopeless && !hasProgressed;
    return isStuck && (await wayIn.goOn()) ? NOT_CALM : obstacleOf(app);
  });
  if (wayIn.note) note(wayIn.note);
  const missing = app.status?.failedLoads.find((url) => !isDispensable(url, app.page.url()));
  if (missing === undefined || ready) return;
  throw new CaptureProblem({
    kind: 'scene',
    message: `The app could not load ${missing.slice(0, 200)}, so its scene is incomplete.`,
    hint: 'Serve that file. If the app does without it, say with `ready` in the config when it can be checked.',
  });
}
