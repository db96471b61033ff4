// An app may dispose of a geometry or a texture later in the very frame whose draws a probe is about to run again.
let postponed: (() => void)[] | undefined;

export function postponeFrees(): void {
  postponed ??= [];
}

export function freeOrPostpone(free: () => void): undefined {
  if (postponed) postponed.push(free);
  else free();
}

export function freePostponed(): void {
  const frees = postponed ?? [];
  postponed = undefined;
  for (const free of frees) free();
}
