import { DefaultLoadingManager, FileLoader, ImageBitmapLoader, ImageLoader, type Loader } from 'three/webgpu';
import { PageProblem } from '../../runtime/page-problem.ts';

/** Every loader of three's ends in one of these. Given no `onError` they fail in silence, which would pass for handling it. */
function logUnheardFailures(): void {
  for (const { prototype } of [FileLoader, ImageLoader, ImageBitmapLoader] as (typeof Loader)[]) {
    const { load } = prototype;
    prototype.load = function (this: Loader, url, onLoad, onProgress, onError) {
      const log = (): void => console.error('A loader failed, and was given no onError.');
      return load.call(this, url, onLoad, onProgress, onError ?? log);
    };
  }
}

const isAbsent = (url: string): Promise<boolean> =>
  fetch(url, { method: 'HEAD' }).then(
    ({ status }) => status === 404,
    () => false,
  );

/** Scenes often start a texture loading and return at once; a frame taken before it arrives would be a matter of luck. */
export function trackLoads(): () => Promise<void> {
  const { itemStart, itemEnd, itemError } = DefaultLoadingManager;
  let pending = 0;
  let spoiltUrl: string | undefined;
  logUnheardFailures();
  // The server knows of the files that are absent; this is for one that arrives and cannot be decoded.
  DefaultLoadingManager.itemError = (url) => {
    pending++;
    void isAbsent(url).then((absent) => {
      if (!absent) spoiltUrl ??= url;
      pending--;
    });
    itemError(url);
  };
  DefaultLoadingManager.itemStart = (url) => {
    pending++;
    itemStart(url);
  };
  DefaultLoadingManager.itemEnd = (url) => {
    pending--;
    itemEnd(url);
  };
  return async () => {
    while (pending > 0) await new Promise((resolve) => setTimeout(resolve, 5));
    if (spoiltUrl === undefined) return;
    const message = `The scene loads ${spoiltUrl.slice(-200)}, which is incomplete or cannot be decoded.`;
    throw new PageProblem('scene', message, 'Restore the file, or export it again.');
  };
}
