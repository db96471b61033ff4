import { z } from 'zod';
import { suggest } from './suggest.ts';

/** An object that refuses a misspelt key and names the nearest. */
export function strict<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => `has the unknown key "${key}". ${suggest(key, Object.keys(shape))}`).join(' It ')
        : undefined,
  });
}

/** An enum that refuses a misspelt value and names the nearest. */
export function oneOf<const Values extends readonly string[]>(
  values: Values,
): z.ZodEnum<z.core.util.ToEnum<Values[number]>> {
  return z.enum(values, {
    error: ({ input }) =>
      typeof input === 'string'
        ? `is "${input}", which is unknown. ${suggest(input, values)}`
        : `must be one of: ${values.join(', ')}.`,
  });
}
