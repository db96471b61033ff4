import { defineConfig } from '@playwright/test';
import { webgpuLaunchOptions } from 'shadowcheck/playwright';

const port = Number(process.env.PORT ?? 4173);

export default defineConfig({
  reporter: [['list'], ['html', { open: 'never' }]],
  webServer: { command: `npx vite build && npx vite preview --port ${port} --strictPort`, port },
  use: {
    launchOptions: webgpuLaunchOptions(),
    viewport: { width: 640, height: 360 },
  },
});
