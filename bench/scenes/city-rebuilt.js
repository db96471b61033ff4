// A scene that returns `dispose` is torn down and built again by the lifecycle check, its shadow node with it.
import { buildCityFlight } from '../../fixtures/city-flight.js';
import { disposeAll } from '../../fixtures/kit/shapes.js';

export default function cityRebuilt() {
  const city = buildCityFlight({ buildings: 300, movers: 3 });
  return { ...city, dispose: () => disposeAll(city.scene) };
}
