import { z } from 'zod';

/** One line of a file of known faults. Users may add keys of their own, such as a ticket. */
export const knownFaultSchema = z.looseObject({
  rule: z.string(),
  light: z.string().optional(),
  object: z.string().optional(),
  size: z.number().nonnegative(),
  unit: z.string(),
});
export type KnownFault = z.infer<typeof knownFaultSchema>;

/** A known fault, and whether a run has looked for it and no longer finds it. */
export const judgedKnownFaultSchema = knownFaultSchema.extend({ isFixed: z.boolean().optional() });
export type JudgedKnownFault = z.infer<typeof judgedKnownFaultSchema>;
