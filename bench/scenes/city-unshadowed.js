// The least that a frame of the flight can cost: nothing receives, and the map is drawn once.
import { buildCityFlight } from '../../fixtures/city-flight.js';

export default function cityUnshadowed() {
  const city = buildCityFlight();
  Object.assign(city.sun.shadow, { autoUpdate: false, needsUpdate: true });
  for (const object of city.scene.children) object.receiveShadow = false;
  return city;
}
