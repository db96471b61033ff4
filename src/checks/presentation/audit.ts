import type { PresentationLog } from '../../model/evidence/presentation-log.ts';
import { candidates } from './candidates.ts';
import { executions } from './executions.ts';
import type { RecordViolation } from './faults.ts';
import { leasedWrites, leaseEnds } from './leases.ts';
import { immutability, links, unsealedDraws } from './order.ts';
import { factors, preparations } from './preparations.ts';

const AUDITS = [
  links,
  unsealedDraws,
  immutability,
  candidates,
  preparations,
  factors,
  leasedWrites,
  leaseEnds,
  executions,
];

/** Every broken invariant, earliest first. */
export const auditPresentation = (log: PresentationLog): RecordViolation[] =>
  AUDITS.flatMap((audit) => [...audit(log)]).sort((a, b) => a.at.line - b.at.line);
