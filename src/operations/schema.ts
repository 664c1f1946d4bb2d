import { en } from 'zod/locales';
import * as z from 'zod/mini';

z.config(en());

const described = <T extends z.ZodMiniType>(schema: T, description: string): T =>
  schema.check(z.describe(description));

/** What input schemas are built from. Verbs are handed it, so that the command line never has to load zod. */
export const schema = {
  object: z.strictObject,
  optional: z.optional,
  array: z.array,
  text: (description: string) => described(z.string(), description),
  texts: (description: string) => described(z.array(z.string()), description),
  flag: (description: string) => z.optional(described(z.boolean(), description)),
  count: (description: string) => described(z.int().check(z.positive()), description),
  number: (description: string) => described(z.number(), description),
  oneOf: <const T extends readonly string[]>(values: T, description: string) =>
    described(z.enum(values), description),
  values: (description: string) => described(z.record(z.string(), z.string()), description),
};

export type SchemaKit = typeof schema;
