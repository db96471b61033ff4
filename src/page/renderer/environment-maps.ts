import { passBegun } from './passes.ts';

/** Leaves the targets of three's `PMREMGenerator` black. */
export function skipEnvironmentMaps(): void {
  passBegun.listen((pass) => {
    pass.skipped ||= pass.attachments[0]?.info.label.startsWith('PMREM') ?? false;
  });
}
