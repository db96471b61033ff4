import { biasMap, logMap } from './bias.ts';
import { boundedFit, boundedMapSize, depthSpan } from './bounded-fit.ts';
import { biasSettings, type KindContext, takeOverSun } from './sun-rig.ts';
import type { AppliedTopology } from './topology.ts';

/** One map over every caster. */
export function applySingle(context: KindContext): AppliedTopology {
  const sun = takeOverSun(context);
  const { shadow } = sun;
  const refit = boundedFit(context.built.scene, sun);
  const mapSize = boundedMapSize(context, sun, refit().width, 1);
  shadow.mapSize.setScalar(mapSize);

  const settings = biasSettings(context);
  const beforeRender = () => biasMap(shadow, refit().width / mapSize, depthSpan(shadow.camera), settings);
  beforeRender();
  logMap(context.log, 'topology', shadow, shadow.camera, settings);
  return { beforeRender, dispose: () => sun.dispose() };
}
