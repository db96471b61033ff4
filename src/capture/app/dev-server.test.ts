import { expect, test } from 'vitest';
import { isOrderToReload } from './dev-server.ts';

test.each([
  ['{"type":"full-reload","path":"*","triggeredBy":"/app/src/main.js"}', true],
  ['{"type":"full-reload","path":"/index.html"}', true],
  ['reload', true],
  ['{"type":"full-reload","path":"/reports/index.html"}', false],
  ['{"type":"reload","weapon":2}', false],
])('whether %s reloads the page at /game/ is %s', (message, reloads) => {
  expect(isOrderToReload(message, '/game/')).toBe(reloads);
});
