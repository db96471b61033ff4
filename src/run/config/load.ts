import { dirname } from 'node:path';
import { ConfigError, describeIssue, fromZodIssues, issueWording } from '../../model/config/issues.ts';
import { configSchema } from '../../model/config/schema.ts';
import { UsageError } from '../../model/errors.ts';
import { catalog } from '../catalog.ts';
import { type ConfigFile, readConfig } from './read.ts';
import { type Overrides, resolveConfig, type Settings } from './resolve.ts';

const MAX_ISSUES_SHOWN = 20;

/** The settings of a config file, or the defaults for null. An error names the file, the place and the fix. */
export async function loadSettings(file: string | null, overrides: Overrides = {}): Promise<Settings> {
  if (file === null) return resolveConfig({ scenes: {} }, process.cwd(), overrides, catalog);
  return settingsOf(await readConfig(file), dirname(file), overrides);
}

/** The settings of a config that is in no file. */
export const objectSettings = (data: unknown, overrides: Overrides): Settings =>
  settingsOf({ data, syntax: 'script', locate: () => 'config' }, process.cwd(), overrides);

function settingsOf({ data, syntax, locate }: ConfigFile, directory: string, overrides: Overrides): Settings {
  try {
    const parsed = configSchema.safeParse(data, { error: issueWording });
    if (!parsed.success) throw new ConfigError(fromZodIssues(parsed.error.issues, data));
    return resolveConfig(parsed.data, directory, overrides, catalog);
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    const lines = error.issues
      .slice(0, MAX_ISSUES_SHOWN)
      .map((issue) => `${locate(issue.path.concat(issue.key ?? []))}: ${describeIssue(issue, syntax)}`);
    const more = error.issues.length - lines.length;
    throw new UsageError([...lines, ...(more > 0 ? [`… and ${more} more.`] : [])].join('\n'));
  }
}
