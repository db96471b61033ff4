import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { runApps, serveWithThree } from '../../support/apps.ts';
import { caseOf, failuresOf, fixture, project, ROOT } from '../../support/cli.ts';
import { yardApp } from '../../support/yard-app.ts';

const SMALL = ['--check', 'truth', '--size', '160x90', '--frames', '1'];

test('an object without a name keeps the one that it is given when it moves, and so its waiver', async () => {
  const moved = (x) =>
    yardApp(`const shed = Object.assign(new THREE.Group(), { name: 'shed' });
      shed.add(new THREE.Mesh(crate.geometry.clone().scale(0, 0, 0)).translateY(-9), crate.translateX(${x}));
      scene.add(Object.assign(new THREE.Group().add(shed), { name: 'farm' }));
      sun.shadow.bias = -0.004`);
  const url = await serveWithThree({ 'a.html': moved(0), 'b.html': moved(-1) });
  const waivers = [{ rule: 'truth/detachment', objects: ['Box Mesh #2 in shed'], scenes: ['b'], why: 'wanted' }];
  const { report } = await runApps({ a: `${url}a.html`, b: `${url}b.html` }, SMALL, { waivers });
  expect(failuresOf(caseOf(report, 'a'))).toMatchObject([
    { object: 'Box Mesh #2 in shed', origin: 'at (0, 0, 0), in farm/shed, made at a.html:9' },
  ]);
  expect(caseOf(report, 'b').verdict).toBe('pass');
});

const FIBER_APP = `import { createRoot } from 'react-dom/client';
import { Canvas, useLoader } from '@react-three/fiber';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

function Pavilion() {
  const { scene } = useLoader(GLTFLoader, '/bandstand.glb');
  scene.traverse((part) => Object.assign(part, { castShadow: part.isMesh, receiveShadow: part.isMesh }));
  return <primitive object={scene} />;
}
createRoot(document.body).render(
  <Canvas shadows="percentage" camera={{ position: [8, 8, 10] }} style={{ height: '100vh' }}>
    <Pavilion />
    <directionalLight castShadow position={[-6, 9, 3]} shadow-bias={-0.01} />
  </Canvas>,
);`;

test('a finding tells the glTF file, the React component and the line of its object', async () => {
  const root = project({
    'index.html': '<body style="margin: 0"><script type="module" src="/src/park.jsx"></script>',
    'src/park.jsx': FIBER_APP,
    'public/bandstand.glb': readFileSync(fixture('bandstand.glb')),
  });
  symlinkSync(join(ROOT, 'node_modules'), join(root, 'node_modules'), 'junction');
  const options = {
    root,
    mode: 'development',
    logLevel: 'error',
    cacheDir: join(project(), 'node_modules/.vite'),
    server: { host: '127.0.0.1', port: 0 },
  };
  const server = await (await createServer(options)).listen();
  onTestFinished(() => server.close());
  const { report, output } = await runApps({ park: server.resolvedUrls.local[0] }, SMALL);
  expect(failuresOf(caseOf(report, 'park'))[0]?.origin, output).toContain(
    'from bandstand.glb, in <Pavilion>, made at src/park.jsx:8',
  );
  expect(output).toContain('made at src/park.jsx:8');
});
