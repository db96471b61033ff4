name: shadowcheck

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
    steps:
      - uses: actions/checkout@v4
        with:
          lfs: true
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - run: npx shadowcheck install-browser
      - run: npx shadowcheck run
      # To accept a change: download this artifact, then `npx shadowcheck approve --out FOLDER`.
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shadowcheck-report
          path: reports
