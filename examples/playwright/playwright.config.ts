import { defineConfig } from '@playwright/test';
import { webgpuLaunchOptions } from 'shadowcheck/playwright';

const port = Number(process.env.PORT ?? 4173);

export default defineConfig({
  reporter: [['list'], ['html', { open: 'never' }]],
  webServer: { command: `npx vite build && npx vite preview --port ${port} --strictPort`, port },
  use: { viewport: { width: 640, height: 360 } },
  // The launch options are Chromium's, and would keep another browser from starting.
  projects: [{ name: 'chromium', use: { launchOptions: webgpuLaunchOptions() } }],
});
