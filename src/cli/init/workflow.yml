name: NAME

on:
  pull_request:
  push:
    branches: [main, master]

permissions:
  contents: read

jobs:
  shadows:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    defaults:
      run:
        working-directory: FOLDER
    steps:
      - uses: actions/checkout@v6
        with:
          lfs: true
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: INSTALL
        working-directory: INSTALL_FOLDER
      - run: INSTALL_BROWSER
      - run: RUN
      # To accept a change: unzip this artifact, open its index.html, and run the command there with `--out` set to it.
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shadowcheck-report
          path: REPORTS
