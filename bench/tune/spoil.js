// Runs in the page, in place of mutants/mutate.js: one mutation, made once as the scene is built, as a setting in its source would be.
import { MUTATIONS } from '../mutants/mutate.js';

export function mutated(built, { mutation, amount }) {
  const { scene, camera, render } = built;
  for (const step of [built.moveCamera, built.update]) step?.({ time: 0, frame: 0, delta: 0 });
  const lights = scene.getObjectsByProperty('isLight', true).filter(({ castShadow }) => castShadow);
  const [light] = lights.sort((a, b) => b.intensity - a.intensity);
  const { shadow } = light;
  const freeze = MUTATIONS[mutation]({ scene, camera, light, shadow }, amount);
  shadow.camera.updateProjectionMatrix();
  shadow.autoUpdate = !freeze;
  let frames = 0;
  // The mutation would switch `autoUpdate` off in a later frame, where no setting could reach it.
  function update() {
    const { autoUpdate } = shadow;
    freeze?.();
    Object.assign(shadow, { autoUpdate }, ++frames < 3 && { needsUpdate: true });
  }
  return { scene, camera, render, update };
}
