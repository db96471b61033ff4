import { expect, test } from 'vitest';
import { finding, HOSTILE, judgedCase, reportOf } from '../../test/support/sample-report.ts';
import { reviewReporter } from './review.ts';

test("the review page holds each finding's pictures, links to nothing, and keeps text as text", () => {
  const pictures = ['overlay.png', 'actual.png', 'other.png'].map((file) => ({
    file,
    role: 'actual',
    group: file === 'other.png' ? 'b' : 'a',
    caption: HOSTILE,
  }));
  const findings = [finding({ message: HOSTILE, object: HOSTILE, picture: 'overlay.png' })];
  const page = reviewReporter.render(reportOf([judgedCase(HOSTILE, 'csm', { findings, pictures })]), (path) =>
    Buffer.from(path.split('/').at(-1)),
  );
  expect([...page.matchAll(/<img [^>]*src="([^"]*)/g)].map(([, source]) => atob(source.split(',')[1]))).toEqual([
    'overlay.png',
    'actual.png',
  ]);
  expect(page).not.toMatch(/<\/?script|<img src=x|href=/);
});
