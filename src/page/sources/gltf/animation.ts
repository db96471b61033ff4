import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';
import { AnimationMixer, Box3 } from 'three/webgpu';
import type { SetupLog } from '../../stage/scene-module.ts';

const POSES_SAMPLED = 8;

export interface Playback {
  /** Poses the model at `time` seconds, whatever came before. */
  seek(time: number): void;
  /** Holds the model through the whole animation. */
  bounds: Box3;
}

/**
 * Loops the first clip, with each later one that moves other things: exporters write one clip an object, while clips
 * that share a target are alternatives.
 */
export function playAnimations({ scene: model, animations }: GLTF, log: SetupLog): Playback {
  const mixer = new AnimationMixer(model);
  const driven = new Set<string>();
  const playing = animations.filter(({ tracks, duration }) => {
    if (duration <= 0 || tracks.some(({ name }) => driven.has(name))) return false;
    for (const { name } of tracks) driven.add(name);
    return true;
  });
  for (const clip of playing) mixer.clipAction(clip).play();
  if (playing.length > 0) log.notes.push(`Playing ${playing.map(({ name }) => `"${name}"`).join(', ')} in a loop.`);

  const bounds = new Box3();
  const duration = Math.max(0, ...playing.map((clip) => clip.duration));
  // The last pose sampled is the one at time 0.
  for (let pose = duration > 0 ? POSES_SAMPLED - 1 : 0; pose >= 0; pose--) {
    mixer.setTime((duration * pose) / POSES_SAMPLED);
    model.updateMatrixWorld(true);
    bounds.expandByObject(model, true);
  }
  return { seek: (time) => void mixer.setTime(time), bounds };
}
