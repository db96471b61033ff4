const LOGIN = /(?<=\b(?:https?|wss?):\/\/)[^\s/]*@/gi;
const TAIL_OF_URL = /(\b(?:https?|wss?):\/\/[^\s?#"'<>]*)[?#](?:[^\s"<>]*[^\s"'<>.,:;)])?/gi;
const TAIL_OF_PATH = /(?<=[\w/])[?#][\w%.~-]+=(?:[^\s"<>]*[^\s"'<>.,:;)])?/g;

/** What may be shown of an address: no login, query or fragment, whether or not they look secret. */
export function publicUrl(url: string): string {
  const { protocol, host, pathname } = new URL(url);
  return `${protocol}//${host}${pathname}`;
}

/** The same for every address in a text, relative ones too. */
export const withPublicUrls = (text: string): string =>
  text.replace(LOGIN, '').replace(TAIL_OF_URL, '$1').replace(TAIL_OF_PATH, '');

/** Matches the hostname of an address on this machine. */
export const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
