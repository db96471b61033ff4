import { expect, test } from 'vitest';
import { finding } from '../../test/support/sample-report.ts';
import { withOneFix } from './one-fix.ts';

const changes = (values, target = 'sun') =>
  Object.entries(values).map(([name, to]) => ({
    target,
    subject: 'light',
    property: `shadow.${name}`,
    from: 0,
    to,
    why: '',
  }));
const hinting = (kind, values, target) => finding({ kind, fix: changes(values, target), hint: 'Why.' });

test('the findings of one light suggest one set of values, and those of another their own', () => {
  const hints = withOneFix([
    hinting('missing', { 'camera.far': 60, bias: -0.002 }),
    hinting('missing', { 'camera.far': 90 }),
    hinting('detachment', { bias: -0.0001 }),
    hinting('detachment', { bias: -0.5 }, 'lamp'),
  ]).map(({ hint }) => hint);
  expect(hints).toEqual([
    'Why. Try `shadow.camera.far = 90`, `shadow.bias = -0.0001`.',
    'Why. Try `shadow.camera.far = 90`.',
    'Why. Try `shadow.bias = -0.0001`.',
    'Why. Try `shadow.bias = -0.5`.',
  ]);
});

test('values that were proved replace the suggestion', () => {
  const tried = changes({ normalBias: 0.004 });
  expect(withOneFix([hinting('acne', { normalBias: 0.02 })], tried)).toMatchObject([
    { fix: tried, hint: 'Why. The settings of `tune` cure it.' },
  ]);
});
