// The probe and the shadow nodes find changes to casters each in their own way. These cases hold both to one answer.
import { positionLocal, uniform, uv } from 'three/tsl';
import * as THREE from 'three/webgpu';
import { describe, expect, it } from 'vitest';
import { CasterTracker } from '../../shadows/core/caster-tracker.ts';
import { CasterHistory } from '../three/caster-history.ts';
import { isShaderDriven } from '../three/caster-state.ts';

const block = (options?) => new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshStandardNodeMaterial(options));
const instances = () => new THREE.InstancedMesh(new THREE.BoxGeometry(), new THREE.MeshStandardNodeMaterial(), 2);
const texel = () => new THREE.DataTexture(new Uint8Array(4), 1, 1);
const upload = (holder) => Object.assign(holder, { needsUpdate: true });
const prepared = (make, prepare) => () => {
  const mesh = make();
  prepare(mesh);
  return mesh;
};
const section = (clipShadows) =>
  prepared(block, (mesh) =>
    Object.assign(new THREE.ClippingGroup(), { clipShadows, clippingPlanes: [new THREE.Plane()] }).add(mesh),
  );
const slidePlane = ({ parent }) => Object.assign(parent.clippingPlanes[0], { constant: 1 });
const nothing = () => {};

const knob = uniform(0);
const turnKnob = () => knob.value++;

const CHANGES = {
  transform: [block, (mesh) => mesh.translateX(1)],
  visibility: [block, (mesh) => Object.assign(mesh, { visible: false })],
  layers: [block, (mesh) => mesh.layers.set(2)],
  vertices: [block, ({ geometry }) => upload(geometry.attributes.position.setX(0, 4))],
  indices: [block, ({ geometry }) => upload(geometry.index.setX(0, 4))],
  'a dynamic buffer with no new version': [
    prepared(block, ({ geometry }) => geometry.attributes.position.setUsage(THREE.DynamicDrawUsage)),
    ({ geometry }) => geometry.attributes.position.setX(0, 4),
  ],
  'draw range': [block, ({ geometry }) => geometry.setDrawRange(6, Infinity)],
  count: [block, (mesh) => Object.assign(mesh, { count: 0 })],
  'instance matrix': [instances, ({ instanceMatrix }) => upload(instanceMatrix.setX(0, 2))],
  side: [block, ({ material }) => Object.assign(material, { shadowSide: THREE.FrontSide })],
  'alpha texels': [() => block({ alphaMap: texel(), alphaTest: 0.5 }), ({ material }) => upload(material.alphaMap)],
  'hashed opacity': [() => block({ alphaHash: true }), ({ material }) => Object.assign(material, { opacity: 0.5 })],
  displacement: [() => block({ displacementMap: texel() }), ({ material }) => material.displacementScale++],
  'a clipping plane': [section(true), slidePlane],
  positionNode: [() => block({ positionNode: positionLocal.add(knob) }), turnKnob],
  maskNode: [() => block({ maskNode: uv().x.greaterThan(knob) }), turnKnob],
  opacityNode: [() => block({ opacityNode: knob, alphaTest: 0.5 }), turnKnob],
  alphaTestNode: [() => block({ alphaTestNode: knob }), turnKnob],
  'vertices in a storage buffer': [
    prepared(block, ({ geometry }) => geometry.setAttribute('position', new THREE.StorageBufferAttribute(24, 3))),
    nothing,
  ],
  'instances in a storage buffer': [
    prepared(instances, (mesh) =>
      Object.assign(mesh, { instanceMatrix: new THREE.StorageInstancedBufferAttribute(2, 16) }),
    ),
    nothing,
  ],
};

const NON_CHANGES = {
  rest: [block, nothing],
  colour: [block, ({ material }) => material.color.set(0xff0000)],
  'blended opacity': [() => block({ transparent: true }), ({ material }) => Object.assign(material, { opacity: 0.5 })],
  'a colour map': [() => block({ map: texel() }), ({ material }) => upload(material.map)],
  'a plane that spares shadows': [section(false), slidePlane],
};

/** Each looks at the scene, and says whether the caster's shadow may differ from the last look's. */
const DETECTORS = {
  probe: (scene, mesh) => {
    const history = new CasterHistory();
    return () => history.look(scene, 0).length > 0 || isShaderDriven(mesh);
  },
  'shadow nodes': (scene) => {
    const tracker = new CasterTracker(3);
    return () => tracker.scan(scene, new THREE.PerspectiveCamera()).length > 0;
  },
};

describe.each(Object.entries(DETECTORS))('%s', (_, detector) => {
  function suspects([make, edit]) {
    const mesh = Object.assign(make(), { castShadow: true });
    const scene = new THREE.Scene().add(mesh.parent ?? mesh);
    const look = detector(scene, mesh);
    scene.updateMatrixWorld();
    look();
    edit(mesh);
    scene.updateMatrixWorld();
    return look();
  }
  it.each(Object.entries(CHANGES))('notices %s', (_, story) => expect(suspects(story)).toBe(true));
  it.each(Object.entries(NON_CHANGES))('ignores %s', (_, story) => expect(suspects(story)).toBe(false));
});
