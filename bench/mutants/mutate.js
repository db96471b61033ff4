// Runs in the page: spoils one setting of a good scene, and scales a scene as a whole.
import { Box3, DoubleSide, FrontSide, Vector3 } from 'three/webgpu';

/** From `least` to `most`, evenly in the logarithm. */
const between = (least, most, amount) => least * (most / least) ** amount;

const FOV_STEP = 1e-7;

const meshesOf = (scene) => scene.getObjectsByProperty('isMesh', true);
const drawnOf = (scene) => [...meshesOf(scene), ...scene.getObjectsByProperty('isLine', true)];
const castersOf = (scene) => meshesOf(scene).filter(({ castShadow }) => castShadow);

/** How far along the light the casters in the middle of the scene lie. */
function middleDepth({ scene, light }) {
  const depths = castersOf(scene).map((mesh) => {
    const centre = new Box3().setFromObject(mesh).getCenter(new Vector3());
    const from = light.getWorldPosition(new Vector3());
    if (!light.target) return centre.distanceTo(from);
    return centre.sub(from).dot(light.target.getWorldPosition(new Vector3()).sub(from).normalize());
  });
  return depths.sort((a, b) => a - b)[depths.length >> 1];
}

const onMaterials = (scene, values) => {
  for (const { material } of meshesOf(scene)) for (const own of [material].flat()) Object.assign(own, values);
};

/** Has the map drawn while `displace` holds, and then kept. */
const frozenWhile = (displace) => (set, amount) => {
  let calls = 0;
  const undo = displace(set, amount);
  return () => {
    if (++calls !== 3) return;
    set.shadow.autoUpdate = false;
    undo();
  };
};

/**
 * Each takes the scene and an amount from 0 to 1, and may return what to do in every frame. None only softens or shifts
 * a shadow, as a map's size, its radius or another normal bias would.
 */
export const MUTATIONS = {
  'negative-bias': ({ shadow }, amount) => void Object.assign(shadow, { bias: -between(1e-6, 0.05, amount) }),
  'large-bias': ({ shadow }, amount) => void Object.assign(shadow, { bias: -between(0.001, 0.05, amount) }),
  'positive-bias': ({ shadow }, amount) => void Object.assign(shadow, { bias: between(1e-5, 0.1, amount) }),
  'lit-faces-unbiased'({ scene, shadow }, amount) {
    for (const mesh of meshesOf(scene)) mesh.castShadow ||= mesh.receiveShadow && !mesh.material.transparent;
    onMaterials(scene, { shadowSide: amount < 0.5 ? FrontSide : DoubleSide });
    Object.assign(shadow, { normalBias: 0, bias: 0 });
  },
  far(set, amount) {
    const far = Math.max(set.shadow.camera.near * 1.01, middleDepth(set) * between(0.8, 1.6, amount));
    if (set.light.distance > 0) return;
    set.shadow.camera.far = far;
  },
  near(set, amount) {
    set.shadow.camera.near = Math.min(set.shadow.camera.far * 0.99, middleDepth(set) * between(0.6, 1.2, amount));
  },
  sides({ shadow }, amount) {
    const factor = between(0.05, 0.9, amount);
    if ('focus' in shadow) shadow.focus *= factor;
    else if (shadow.camera.isOrthographicCamera)
      for (const side of ['left', 'right', 'top', 'bottom']) shadow.camera[side] *= factor;
  },
  'one-side'({ shadow: { camera } }, amount) {
    if (camera.isOrthographicCamera) camera.left += (camera.right - camera.left) * (0.2 + 0.6 * amount);
  },
  'receive-flags'({ scene }) {
    for (const mesh of meshesOf(scene)) mesh.receiveShadow = false;
  },
  'cast-flag-on-the-scene'({ scene }) {
    for (const mesh of drawnOf(scene)) mesh.castShadow = false;
    scene.castShadow = true;
  },
  'stale-light': frozenWhile(({ light }, amount) => {
    const [up, angle] = [new Vector3(0, 1, 0), 0.5 + 2 * amount];
    light.position.applyAxisAngle(up, angle);
    return () => light.position.applyAxisAngle(up, -angle);
  }),
  'stale-caster': frozenWhile(({ scene }, amount) => {
    const casters = castersOf(scene);
    const caster = casters[Math.floor(amount * casters.length)];
    caster.visible = false;
    return () => Object.assign(caster, { visible: true });
  }),
};

function scaleWorld({ scene, camera, light, shadow }, factor) {
  scene.scale.multiplyScalar(factor);
  if (!camera.parent) camera.position.multiplyScalar(factor);
  if (light.target && !light.target.parent) light.target.position.multiplyScalar(factor);
  for (const own of [camera, shadow.camera])
    for (const side of ['near', 'far', 'left', 'right', 'top', 'bottom']) if (side in own) own[side] *= factor;
  camera.updateProjectionMatrix();
  shadow.normalBias *= factor;
  for (const lamp of scene.getObjectsByProperty('isLight', true).filter((own) => 'decay' in own))
    Object.assign(lamp, { intensity: lamp.intensity * factor ** lamp.decay, distance: lamp.distance * factor });
}

/** Returns what undoes any mutation. */
function remember({ scene, light, shadow }) {
  const fieldsOf = (owner, ...names) => [
    owner,
    Object.fromEntries(names.flatMap((name) => (name in owner ? [[name, owner[name]]] : []))),
  ];
  const saved = [
    fieldsOf(scene, 'castShadow'),
    fieldsOf(light.position, 'x', 'y', 'z'),
    fieldsOf(shadow, 'bias', 'normalBias', 'focus', 'autoUpdate'),
    fieldsOf(shadow.camera, 'near', 'far', 'left', 'right', 'top', 'bottom'),
    ...drawnOf(scene).flatMap((mesh) => [
      fieldsOf(mesh, 'castShadow', 'receiveShadow', 'visible'),
      ...[mesh.material].flat().map((material) => fieldsOf(material, 'shadowSide')),
    ]),
  ];
  return () => {
    for (const [owner, values] of saved) Object.assign(owner, values);
    scene.updateMatrixWorld(true);
  };
}

/**
 * The scene as it stands at its start, held still, with one view for each mutant of its brightest shadow-casting light.
 * The views differ only by an unseen step in their field of view, which says whose turn it is. So one load serves them all.
 */
export function mutated(built, { mutants, scale = 1 }) {
  const { scene, camera, render } = built;
  for (const step of [built.moveCamera, built.update]) step?.({ time: 0, frame: 0, delta: 0 });
  const lights = scene.getObjectsByProperty('isLight', true).filter(({ castShadow }) => castShadow);
  const [light] = lights.sort((a, b) => b.intensity - a.intensity);
  const set = { scene, camera, light, shadow: light.shadow };
  light.shadow.autoUpdate = true;
  if (scale !== 1) scaleWorld(set, scale);
  const undo = remember(set);

  const { fov } = camera;
  camera.updateWorldMatrix(true, false);
  const twins = mutants.map((_, index) => {
    const twin = Object.assign(camera.clone(false), { fov: fov + (index + 1) * FOV_STEP });
    camera.matrixWorld.decompose(twin.position, twin.quaternion, twin.scale);
    return [`mutant-${index}`, twin];
  });
  let [current, step] = [];
  function update() {
    const asked = mutants[Math.round((camera.fov - fov) / FOV_STEP) - 1];
    if (asked !== current) {
      undo();
      step = MUTATIONS[asked?.mutation]?.(set, asked.amount);
      set.shadow.camera.updateProjectionMatrix();
    }
    current = asked;
    step?.();
  }
  set.shadow.camera.updateProjectionMatrix();
  return { scene, camera, cameras: Object.fromEntries(twins), render, update };
}
