import { buildCityFlight } from '../../fixtures/city-flight.js';

export default () => ({ ...buildCityFlight(), moveCamera() {} });
