import { z } from 'zod';

/** Whose a baseline or a decision record is. Several configs may share one folder of them, and a scene's name. */
export const ownerSchema = z.object({
  /** Null for a scene that was given by path or URL. */
  config: z
    .object({
      /** The same from every working directory. */
      id: z.string().regex(/^[0-9a-f]+$/),
      /** As the run named it. */
      file: z.string(),
    })
    .nullable(),
  /** The scene's URL, or its file relative to the config. */
  source: z.string(),
});
export type Owner = z.infer<typeof ownerSchema>;

const DEFAULT_CONFIG = /^shadowcheck\.config\.\w+$/;

/**
 * Whether `writer` may replace a record. One that names no owner, being damaged or from version 0.1, is the default
 * config's. One of a scene given by path passes to the config that takes the scene in.
 */
export function mayReplace(writer: Owner, holder: Owner | undefined): boolean {
  if (!holder) return DEFAULT_CONFIG.test(writer.config?.file ?? '');
  return holder.config ? holder.config.id === writer.config?.id : holder.source === writer.source;
}

/** Configs that name the same scene, say under other budgets, share its record until one approves its own. */
export const mayRead = (reader: Owner, holder: Owner | undefined): boolean =>
  !holder || holder.source === reader.source || mayReplace(reader, holder);
