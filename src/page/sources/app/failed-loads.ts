import { intercept } from '../../runtime/intercept.ts';

const ASSET = /\.(gl(b|tf)|vrm|bin|drc|obj|mtl|fbx|stl|ply|dae|usdz|ktx2?|basis|dds|hdr|exr|tga|png|jpe?g|webp|avif)$/i;

/** Hears of the models and textures that fail to load, for a three that does not announce its loaders. */
export function watchFailedLoads(onFailure: (url: string) => void): void {
  // three's loaders make their images in this way. A page's own come from markup, `createElement` or `new Image`.
  const documents = Document.prototype as { createElementNS(...args: unknown[]): Element };
  intercept(documents, 'createElementNS', (original, args) => {
    const element = original(...args);
    if (element instanceof HTMLImageElement) element.addEventListener('error', () => onFailure(element.src));
    return element;
  });
  intercept(globalThis, 'fetch', async (original, [input, init]) => {
    const { url, method } = input instanceof Request ? input : { url: String(input), method: init?.method ?? 'GET' };
    if (method !== 'GET' || !ASSET.test(url.replace(/[?#].*/, ''))) return original(input, init);
    const response = await original(input, init).catch((error) => {
      if (error?.name !== 'AbortError') onFailure(url);
      throw error;
    });
    // A single-page app's server answers a name that is no file with its page.
    if (response.status >= 400 || response.headers.get('content-type')?.includes('text/html')) onFailure(url);
    return response;
  });
}
