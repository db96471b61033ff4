import type { Problem } from '../../model/evidence/case.ts';

/** An expected reason why a capture cannot go on. It reaches the report as written, with no stack. */
export class PageProblem extends Error {
  readonly kind: Problem['kind'];
  readonly hint?: string;

  constructor(kind: Problem['kind'], message: string, hint?: string) {
    super(message);
    this.kind = kind;
    this.hint = hint;
  }
}
