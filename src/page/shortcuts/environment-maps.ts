import { passBegun } from '../renderer/passes.ts';
import { takes } from './switch.ts';

/** Leaves the targets of three's `PMREMGenerator` black. */
export function skipEnvironmentMaps(): void {
  if (!takes('unread-passes')) return;
  passBegun.listen((pass) => {
    pass.skipped ||= pass.attachments[0]?.info.label.startsWith('PMREM') ?? false;
  });
}
