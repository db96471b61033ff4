// CommonJS, as in a project whose package.json has no `type`.
const { webgpuLaunchOptions } = require('shadowcheck/playwright');

module.exports = {
  fullyParallel: true,
  timeout: 120_000,
  use: { baseURL: process.env.APP_URL, viewport: { width: 160, height: 90 }, launchOptions: webgpuLaunchOptions() },
};
