import { followShadow } from '../../shadows/follow.ts';
import { biasMap, logMap } from './bias.ts';
import { depthSpan } from './bounded-fit.ts';
import { nearbyDistance } from './shadow-distance.ts';
import { biasSettings, type KindContext, planned, takeOverSun } from './sun-rig.ts';
import type { AppliedTopology } from './topology.ts';

/** One map on what the camera sees nearby, moved in whole texels. */
export function applyFollow(context: KindContext): AppliedTopology {
  const sun = takeOverSun(context);
  const { shadow } = sun;
  const mapSize = planned(context, 'mapSize', 2048, 'as many texels as the four cascades of `csm`');
  shadow.mapSize.setScalar(mapSize);
  const distance = nearbyDistance(context, sun);
  const settings = biasSettings(context);
  const beforeRender = (camera = context.built.camera) => {
    followShadow(sun, camera, { distance });
    biasMap(shadow, (shadow.camera.right - shadow.camera.left) / mapSize, depthSpan(shadow.camera), settings);
  };
  beforeRender();
  logMap(context.log, 'topology', shadow, shadow.camera, settings);
  return { beforeRender, dispose: () => sun.dispose() };
}
