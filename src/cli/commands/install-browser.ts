import { installBrowser } from '../../capture/browser/install.ts';
import { launchBrowser } from '../../capture/browser/launch.ts';
import { terminalText } from '../../report/terminal/text.ts';

/** Starts the browser that a run would use, and says where it is. */
async function tryBrowser(): Promise<string> {
  const browser = await launchBrowser({ adapter: 'software' });
  await browser.close();
  return browser.process()?.spawnfile ?? browser.wsEndpoint();
}

export async function installBrowserCommand({ force }: { force?: boolean }): Promise<number> {
  // Installing cannot mend a browser that the user has named.
  const present = !force && (await (process.env.SHADOWCHECK_BROWSER ? tryBrowser() : tryBrowser().catch(() => null)));
  console.log(terminalText(present ? `A browser is already here: ${present}` : `Installed ${await installBrowser()}`));
  if (!present) await tryBrowser();
  return 0;
}
