import type { AppPlan } from '../../../model/config/plan.ts';
import { OLDEST_IN_APPS, revisionObstacle } from '../../../model/config/renderers.ts';
import type { Problem } from '../../../model/evidence/case.ts';
import { contactShadowsOf } from '../../renderer/contact-shadows.ts';
import { castersOf, shadowLightsOf } from '../../three/scene-graph.ts';
import { flaggedByGroup } from '../../three/shadow-flags.ts';
import type { Census } from './census.ts';
import type { Sighting, Sightings } from './sightings.ts';

export const STEPS_HINT =
  'If it waits for a click or a key, add --click SELECTOR, or give the scene `steps` in the config.';

const wrong = (message: string, hint: string): Problem => ({ kind: 'scene', message, hint });

/** What no waiting is likely to mend. */
export function unfitness(census: Census): Problem | undefined {
  if (census.refusal) return census.refusal;
  // An old `WebGPURenderer` does not announce itself.
  const tooOld = revisionObstacle(census.hasWebGpuCanvas ? 'webgpu' : 'webgl', census.revision ?? '', OLDEST_IN_APPS);
  if (tooOld) return wrong(`The app uses ${tooOld}`, 'Upgrade three in the app.');
  if (!isSecureContext && census.hasNodeRenderer) {
    const message = `Chrome offers no WebGPU to ${location.origin}, which is not a secure origin.`;
    return wrong(message, 'Serve the app from localhost or over https.');
  }
  if (census.hasRenderer) return undefined;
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
  if (!hasRenderer) return wrong('The page never draws: it loaded three.js but created no renderer.', hint);
  return wrong('The page never draws: it created a renderer but rendered no scene with it.', STEPS_HINT);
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
  if (contactShadowsOf(view.scene).length > 0) return view;
  if (shadowLightsOf(view.scene).length === 0) {
    const hint = `Set castShadow on a directional, spot or point light. ${STEPS_HINT}`;
    return wrong('The scene that the app draws has no shadow-casting light.', hint);
  }
  if (castersOf(view.scene).length > 0 || flaggedByGroup(view.scene, 'castShadow').size > 0) return view;
  // A light map's scene borrows the meshes of the one on screen while it is drawn.
  if (view.isPostProcessed && views.some((each) => each.prominence > view.prominence && castersOf(each.scene).length)) {
    return {
      kind: 'unobservable',
      message: 'The app bakes its shadows into a texture: the scene on screen has no shadow-casting light.',
      hint: 'Only shadows that are looked up in a shadow map as the picture is drawn can be checked.',
    };
  }
  return wrong('The scene that the app draws has no mesh that casts a shadow.', `Set castShadow on one. ${STEPS_HINT}`);
}
