import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../../../src/capture/browser/launch.ts';
import { freshPages } from '../../../src/capture/fresh-pages.ts';
import { PageSession } from '../../../src/capture/session.ts';
import { DISCARDED } from '../../../src/model/evidence/truth-sample.ts';
import { planRun } from '../../../src/run/plan/plan-run.ts';
import { project } from '../../support/cli.ts';
import { tinyScene } from '../../support/tiny-project.ts';

/** Each discards a quarter of the screen's pixels. */
const SCREEN_DOORS = {
  webgpu: `const { x, y } = THREE.TSL.screenCoordinate.floor();
    crate.material.maskNode = x.add(y).mod(4).lessThan(2.5)`,
  webgl: `crate.material.onBeforeCompile = (shader) => {
      const door = 'if (mod(floor(gl_FragCoord.x) + floor(gl_FragCoord.y), 4.0) > 2.5) discard;';
      shader.fragmentShader = shader.fragmentShader.replace('#include <alphatest_fragment>', door);
    }`,
};

async function pageOf(renderer) {
  const folder = project({ 'scene.js': tinyScene(`crate.material = paint.clone(); ${SCREEN_DOORS[renderer]}`) });
  const { cases } = await planRun('run', { scenes: [`${folder}/scene.js`], renderer: [renderer], size: '32x18' });
  const { plan } = cases[0];
  const browser = await launchBrowser({ adapter: 'software' });
  onTestFinished(() => browser.close());
  const driver = await freshPages(browser, plan);
  onTestFinished(() => driver.close());
  const deaf = { problem() {}, note() {}, beat() {}, outcome() {} };
  const session = new PageSession({ replay: true, plainShadows: true, plan }, driver, deaf, String);
  await session.open();
  return session;
}

test.each(Object.keys(SCREEN_DOORS))(
  '%s: a dithered cut-out answers alike wherever a question stands',
  async (renderer) => {
    const { truth } = (await pageOf(renderer)).page;
    await truth.begin(false);
    await truth.warmUp(0, 'path');
    await truth.sample(0, 'path');
    const bitsOf = (...weights) => [...new Uint32Array(Float32Array.from(weights).buffer)];
    const questions = Array.from({ length: 800 }, (_, at) => [0, 0, 2, 1, ...bitsOf((at % 40) / 81, at / 1601)]);
    const ask = async (some) => [...(await truth.opacities(Uint32Array.from(some.flat())))];

    const answers = await ask(questions);
    expect(answers.filter((answer) => answer === DISCARDED).length / answers.length).toBeCloseTo(0.25, 1);
    expect((await ask(questions.toReversed())).toReversed()).toEqual(answers);
    expect(await ask(questions.slice(301))).toEqual(answers.slice(301));
  },
);
