// The least that renders and saves a scene's frames with Puppeteer: node bare.js FRAMES VIEWS(all|own) SCENE...
import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { launchBrowser } from '../../dist/capture/browser/launch.js';

const [frames, views, ...scenes] = process.argv.slice(2);
const entry = (scene) => `import { WebGPURenderer } from 'three/webgpu';
  import buildScene from ${JSON.stringify(scene)};
  globalThis.ready = (async () => {
    const renderer = await new WebGPURenderer().init();
    renderer.setSize(640, 360);
    renderer.shadowMap.enabled = true;
    document.body.append(renderer.domElement);
    const built = await buildScene({ renderer, emit() {} });
    const cameras = [built.camera, ...Object.values(${views === 'all' ? 'built.cameras ?? {}' : '{}'})];
    globalThis.draw = async (view) => {
      for (let frame = 0; frame < ${frames}; frame++) {
        await new Promise(requestAnimationFrame);
        built.update?.({ time: frame / 60, frame });
        renderer.render(built.scene, cameras[view]);
        await renderer.backend.device.queue.onSubmittedWorkDone();
      }
    };
    return cameras.length;
  })();`;

let script = '';
const server = createServer(({ url }, response) => {
  response.setHeader('Content-Type', url === '/' ? 'text/html' : 'text/javascript');
  response.end(url === '/' ? '<body style="margin:0"><script type="module" src="/scene.js"></script>' : script);
}).listen(0, '127.0.0.1');
await once(server, 'listening');
const browser = await launchBrowser({ adapter: 'software' });
for (const [index, scene] of scenes.entries()) {
  const stdin = { contents: entry(scene), resolveDir: fileURLToPath(new URL('.', import.meta.url)) };
  script = (await build({ stdin, bundle: true, format: 'esm', write: false })).outputFiles[0].text;
  const page = await browser.newPage();
  await page.setViewport({ width: 640, height: 360 });
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  for (let view = 0; view < (await page.evaluate('ready')); view++) {
    await page.evaluate(`draw(${view})`);
    await page.screenshot({ path: `bare-${index}-${view}.png` });
  }
  await page.close();
}
await browser.close();
server.close();
