import type { AppPlan } from '../../../model/config/plan.ts';
import type { Problem } from '../../../model/evidence/case.ts';
import { castersOf, shadowLightsOf } from '../../three/scene-graph.ts';
import type { Census } from './census.ts';
import type { Sighting, Sightings } from './sightings.ts';

const OLDEST_REVISION = 185;
export const STEPS_HINT =
  'If it waits for a click or a key, add --click SELECTOR, or give the scene `steps` in the config.';

const wrong = (message: string, hint: string): Problem => ({ kind: 'scene', message, hint });

/** What no waiting is likely to mend. */
export function unfitness(census: Census): Problem | undefined {
  if (Number.parseInt(census.revision ?? '', 10) < OLDEST_REVISION) {
    const message = `The app uses three r${census.revision}; shadowcheck needs r${OLDEST_REVISION} or later.`;
    return wrong(message, 'Upgrade three in the app.');
  }
  if (!isSecureContext) {
    const message = `Chrome offers no WebGPU to ${location.origin}, which is not a secure origin.`;
    return wrong(message, 'Serve the app from localhost or over https.');
  }
  if (census.refusal) return census.refusal;
  if (census.hasRenderer) return undefined;
  if (census.hasWebGLRenderer) {
    const hint = 'Create a WebGPURenderer, from "three/webgpu". In React Three Fiber, return one from the `gl` prop.';
    return wrong('The app draws with WebGLRenderer; shadowcheck checks only WebGPURenderer.', hint);
  }
  if (census.hasGivenCanvasAway) {
    const hint = 'Check a build that renders on the main thread, or export the scene as a scene module.';
    return wrong('The app renders in a worker, where shadowcheck cannot watch it.', hint);
  }
  return undefined;
}

function nothingDrawn({ revision, hasRenderer }: Census): Problem {
  const frame = document.querySelector('iframe');
  const hint = frame?.src ? `If the app is in the page's iframe, check that address: ${frame.src}` : STEPS_HINT;
  if (!revision) return wrong('The page loaded no three.js.', `Check the address. ${hint}`);
  if (!hasRenderer) return wrong('The page never draws: it loaded three.js but created no WebGPURenderer.', hint);
  return wrong('The page never draws: it created a WebGPURenderer but rendered no scene with it.', STEPS_HINT);
}

/** The view to check: the likeliest of those that the config allows. Else the reason why there is none. */
export function chooseView(sightings: Sightings, census: Census, plan: AppPlan): Sighting | Problem {
  let views = sightings.current;
  if (views.length === 0) return nothingDrawn(census);
  for (const part of ['scene', 'camera'] as const) {
    const labels = views.map((view) => sightings.label(view, part));
    views = views.filter((_, index) => plan[part] === undefined || labels[index] === plan[part]);
    if (views.length > 0) continue;
    const drawn = [...new Set(labels)].map((label) => `"${label}"`).join(', ');
    return wrong(`The app draws no ${part} "${plan[part]}". It draws: ${drawn}.`, `Correct \`${part}\` in the config.`);
  }
  const [view] = views;
  if (shadowLightsOf(view.scene).length === 0) {
    const hint = `Set castShadow on a directional, spot or point light. ${STEPS_HINT}`;
    return wrong('The scene that the app draws has no shadow-casting light.', hint);
  }
  if (castersOf(view.scene).length > 0) return view;
  return wrong('The scene that the app draws has no mesh that casts a shadow.', `Set castShadow on one. ${STEPS_HINT}`);
}
