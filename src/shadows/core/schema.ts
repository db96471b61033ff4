export type Rule = [wanted: string, holds: (value: unknown) => boolean];
export type Schema<Settings> = { [Name in keyof Settings]-?: [fallback: Settings[Name] | undefined, rule: Rule] };

export const finite = (wanted: string, holds: (value: number) => boolean): Rule => [
  wanted,
  (value) => Number.isFinite(value) && holds(value as number),
];

/** The rule, or else one further value. */
export const or = ([wanted, holds]: Rule, other: unknown): Rule => [wanted, (value) => value === other || holds(value)];

export const DISTANCE = finite('a positive number of metres', (value) => value > 0);
export const METRES = finite('0 or more metres', (value) => value >= 0);
export const COUNT = finite('a whole number, 1 or more', (value) => Number.isInteger(value) && value >= 1);
export const FADE = finite('from 0 to 0.5', (value) => value >= 0 && value <= 0.5);

/** Fills in defaults, and refuses what is unknown or out of range. `owner` names the node in the message. */
export function applySchema<Settings>(owner: string, schema: Schema<Settings>, options: object): Readonly<Settings> {
  const given = new Map<string, unknown>(Object.entries(options).filter(([, value]) => value !== undefined));
  for (const name of given.keys()) {
    if (!Object.hasOwn(schema, name)) {
      throw new RangeError(`${owner}: unknown option "${name}". Known: ${Object.keys(schema).join(', ')}.`);
    }
  }
  const entries = Object.entries<[unknown, Rule]>(schema).map(([name, [fallback, [wanted, holds]]]) => {
    const value = given.has(name) ? given.get(name) : fallback;
    if (!holds(value)) throw new RangeError(`${owner}: ${name} must be ${wanted}, not ${String(value)}.`);
    return [name, value];
  });
  return Object.freeze(Object.fromEntries(entries));
}
