import fc from 'fast-check';
import { time, uniform, uv } from 'three/tsl';
import * as THREE from 'three/webgpu';
import { expect, it } from 'vitest';
import { CasterTracker } from './caster-tracker.ts';

const caster = (options) =>
  Object.assign(new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshBasicNodeMaterial(options)), {
    castShadow: true,
  });

function watch(...objects) {
  const scene = new THREE.Scene().add(...objects);
  const tracker = new CasterTracker(3);
  const scan = () => {
    scene.updateMatrixWorld();
    return tracker.scan(scene, new THREE.PerspectiveCamera());
  };
  const story = () => scan().map(({ cause, after }) => `${cause}${after?.dynamic ? ', dynamic' : ''}`)[0] ?? 'nothing';
  return { scene, tracker, scan, story };
}

it('repairs one edit in place, promotes a caster on its second, and takes it back once it rests', () => {
  const mesh = caster();
  const { story } = watch(mesh);
  const told = [0, 0, 1, 1, 0, 0, 0, 0, 0, 1].map((step) => mesh.translateX(step) && story());
  expect(told).toEqual([
    ...['arrival', 'nothing', 'transform', 'transform, dynamic'],
    ...['nothing', 'nothing', 'nothing', 'settled', 'nothing', 'transform'],
  ]);
});

it('reports both where a caster was and where it is', () => {
  const mesh = caster();
  const { scan } = watch(mesh);
  scan();
  mesh.position.x = 10;
  const [{ before, after }] = scan();
  expect([before.bounds.min.x, after.bounds.min.x]).toEqual([-0.5, 9.5]);
});

it('adds up motion too slow to notice in one frame', () => {
  const mesh = caster();
  const { story } = watch(mesh);
  story();
  expect([1, 2, 3].map(() => mesh.translateX(4e-8) && story())).toEqual(['nothing', 'nothing', 'transform']);
});

it('sees a write to a dynamic buffer whose version was not raised', () => {
  const mesh = caster();
  const position = mesh.geometry.attributes.position.setUsage(THREE.DynamicDrawUsage);
  const { story } = watch(mesh);
  story();
  position.setX(0, 4);
  expect([story(), story()]).toEqual(['geometry', 'nothing']);
});

it('caches a mask that it can read, and redraws one that follows the clock unless told it is static', () => {
  const readable = watch(caster({ maskNode: uv().x.greaterThan(uniform(0.5)) }));
  expect([readable.story(), readable.story()]).toEqual(['arrival', 'nothing']);
  const mesh = caster({ maskNode: uv().x.greaterThan(time) });
  const { story, tracker } = watch(mesh);
  expect([story(), story()]).toEqual(['arrival, dynamic', 'deformation, dynamic']);
  tracker.hint(mesh, 'static');
  expect([story(), story()]).toEqual(['settled', 'nothing']);
});

it('knows exactly the visible casters after any rearrangement, with or without chunks', () => {
  const edit = fc.tuple(fc.constantFrom('move', 'remove', 'hide', 'cast', 'chunk', 'auto'), fc.nat(11), fc.nat(2));
  const property = fc.property(
    fc.array(fc.array(edit, { maxLength: 4 }), { minLength: 10, maxLength: 20 }),
    (frames) => {
      const groups = [0, 1, 2].map(() => new THREE.Group());
      const meshes = Array.from({ length: 12 }, (_, index) => groups[index % 3].add(caster()).children.at(-1));
      const { scene, tracker, scan } = watch(...groups);
      const reported = new Set();
      for (const edits of frames) {
        for (const [what, index, group] of edits) {
          const [mesh, home] = [meshes[index], groups[group]];
          if (what === 'move') home.add(mesh);
          if (what === 'remove') mesh.removeFromParent();
          if (what === 'hide') home.visible = !home.visible;
          if (what === 'cast') mesh.castShadow = !mesh.castShadow;
          if (what === 'chunk' || what === 'auto') tracker.hint(home, what === 'auto' ? 'auto' : 'static');
          else if (what !== 'hide') tracker.reopenChunks();
        }
        for (const { caster, after } of scan())
          after ? reported.add(caster.object.id) : reported.delete(caster.object.id);
        const expected = new Set();
        scene.traverseVisible((object) => object.castShadow && expected.add(object.id));
        expect(reported).toEqual(expected);
      }
    },
  );
  fc.assert(property, { seed: 5 });
});
