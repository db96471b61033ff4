import type { PlacedFinding } from '../wording.ts';

/** All that a link to the report can say. It lives in the URL's fragment, which works from a file too. */
export interface Route {
  page?: string;
  case?: string;
  /** Counted from 1, among the findings of `case`, or of the run if there is none. */
  finding?: string;
  /** A kind of finding, whose page of the manual to show. */
  fault?: string;
  search?: string;
  verdict?: string;
  kind?: string;
}

export const currentRoute = (): Route => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function linkTo(route: Route): string {
  const query = new URLSearchParams(Object.entries(route).filter(([, value]) => value));
  return `#${String(query).replaceAll('%2F', '/')}`;
}

export const linkToFinding = ({ owner, index }: PlacedFinding): string =>
  linkTo({ case: owner?.id, finding: String(index + 1) });

/** A link for somebody else, whose copy of a report on the disk lies elsewhere. */
export const shareable = (link: string): string =>
  location.protocol === 'file:' ? `index.html${link}` : new URL(link, location.href).href;

/** Records a change of filter without drawing the page again or adding to the history. */
export const amendRoute = (change: Route): void =>
  history.replaceState(history.state, '', linkTo({ ...currentRoute(), ...change }));
