import { z } from 'zod';
import type { Check } from '../check.ts';

export const resourcesCheck: Check = {
  id: 'resources',
  description: 'Not built yet.',
  schema: z.unknown(),
  metrics: {},
  rules: {},
  judge: () => ({ skipped: 'This check is not built yet.' }),
};
