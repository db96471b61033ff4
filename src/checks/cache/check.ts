import { z } from 'zod';
import type { Check } from '../check.ts';

export const cacheCheck: Check = {
  id: 'cache',
  description: 'Not built yet.',
  schema: z.unknown(),
  metrics: {},
  rules: {},
  judge: () => ({ skipped: 'This check is not built yet.' }),
};
