import { checks } from '../checks/registry.ts';
import { catalogOf } from '../judge/catalog.ts';

/** The metrics, rules and built-in gates of every registered check. */
export const catalog = catalogOf(checks);
