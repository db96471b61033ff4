import { expect, test } from 'vitest';
import { countOperations } from './operations.ts';

test('each branch counts its own operators and calls', () => {
  const code =
    'fn f(a: f32) -> f32 { let b = a * a; if (b > 1.0) { return sqrt(b); } else { return b; } return -b + 1.0; }';
  expect(countOperations(code, 'n')).toBe(
    'fn f(a: f32) -> f32 { n += 2.0; let b = a * a; if (b > 1.0) { n += 1.0; return sqrt(b); } else { return b; } n += 1.0; return -b + 1.0; }',
  );
});

test.each([
  'struct S { @location(0) colour: vec4<f32> }; const two = 1 + 1;',
  'fn f() { let v = vec3<f32>(1.0); /* a + b { */ // c * d }\n }',
  'fn f() { switch i { case 1 + 1: { } default: { } } if a { } else if max(b, c) { } }',
])('leaves alone what is no statement: %s', (code) => {
  expect(countOperations(code, 'n')).toBe(code);
});
