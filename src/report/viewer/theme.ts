const KEY = 'shadowcheck-theme';
const { style } = document.documentElement;

/** A sandboxed frame, in which some CI services show artifacts, has no storage. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {}
}

export const recallTheme = (): void =>
  withStorage((storage) => style.setProperty('color-scheme', storage.getItem(KEY)));

export function switchTheme(): void {
  const dark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = dark ? 'light' : 'dark';
  withStorage((storage) => storage.setItem(KEY, style.colorScheme));
}
