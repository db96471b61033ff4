import { catalogOf } from '../checks/judge/catalog.ts';
import { checks } from '../checks/registry.ts';

/** The metrics, rules and built-in gates of every registered check. */
export const catalog = catalogOf(checks);
