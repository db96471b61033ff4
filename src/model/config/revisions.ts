/** The revisions of three that the test suite covers. An older one is refused, and a newer one gets a warning. */
export const TESTED_REVISIONS = { oldest: 185, newest: 188 };
