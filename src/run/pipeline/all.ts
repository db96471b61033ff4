/** As `Promise.all`, but nothing is left running when it rejects. */
export async function all<Result>(work: Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
