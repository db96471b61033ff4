import type { z } from 'zod';
import { messageOf } from '../../model/errors.ts';

export interface Lines<Row> {
  rows: Row[];
  /** One for each line that could not be read, naming the line and the field. */
  errors: string[];
}

/** Reads JSON Lines. It never throws: a log is whatever a user's cache wrote. */
export function readLines<Row>(text: string, schema: z.ZodType<Row>): Lines<Row> {
  const lines: Lines<Row> = { rows: [], errors: [] };
  for (const [index, line] of text.split('\n').entries()) {
    if (line.trim() === '') continue;
    try {
      const { data, error } = schema.safeParse(JSON.parse(line));
      if (!error) lines.rows.push(data);
      else
        lines.errors.push(
          `line ${index + 1}, ${error.issues[0].path.join('.') || 'record'}: ${error.issues[0].message}`,
        );
    } catch (error) {
      lines.errors.push(`line ${index + 1}: ${messageOf(error)}`);
    }
  }
  return lines;
}
