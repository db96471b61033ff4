import { findBrowser } from '../../capture/browser/find.ts';
import { installBrowser } from '../../capture/browser/install.ts';
import { terminalText } from '../../report/terminal/text.ts';

export async function installBrowserCommand({ force }: { force?: boolean }): Promise<number> {
  const present = force ? null : findBrowser();
  console.log(terminalText(present ? `A browser is already here: ${present}` : `Installed ${await installBrowser()}`));
  return 0;
}
