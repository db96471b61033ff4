name: __NAME__

on:
  pull_request:
  push:
    branches: [main, master]

permissions: {}

# A new push to a pull request cancels its last run. Every run of a base branch finishes: later ones are held against it.
concurrency:
  group: ${{ github.workflow }}-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

jobs:
  # This job runs the pull request's code, so it can write nothing.
  shadows:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      actions: read
    outputs:
      review: ${{ steps.review.outputs.artifact-url }}
    defaults:
      run:
        working-directory: __FOLDER__
    steps:
      - uses: actions/checkout@v6
        with:
          lfs: true
          persist-credentials: false
      - name: Fetch the base branch's last runs
        continue-on-error: true
        env:
          GH_TOKEN: ${{ github.token }}
          BASE: ${{ github.base_ref || github.ref_name }}
          WORKFLOW: __FILE__
        # Only pushes count, since a fork can give its own branch any name.
        run: |
          for id in $(gh run list --workflow "$WORKFLOW" --branch "$BASE" --event push --status completed --limit 8 --json databaseId --jq '.[].databaseId'); do
            gh run download "$id" --name shadowcheck-report --dir "$RUNNER_TEMP/earlier/$id" || continue
            [ ! -f "$RUNNER_TEMP/earlier/$id/run.json" ] || echo "EARLIER=$RUNNER_TEMP/earlier" >> "$GITHUB_ENV"
          done
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - name: Cache the packages and the browser
        uses: actions/cache@v5
        with:
          path: |
            __CACHES__
            ~/.cache/shadowcheck
          key: __CACHE_KEY__
          restore-keys: shadowcheck-${{ runner.os }}-
      - run: __INSTALL__
        working-directory: __INSTALL_FOLDER__
      - run: __SHADOWCHECK__ install-browser
      - run: __SHADOWCHECK__ run ${EARLIER:+--against "$EARLIER"}
      # To accept a change: unzip this artifact, open its index.html, and run the command there with `--out` set to it.
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shadowcheck-report
          path: __REPORTS__
          overwrite: true
      # One page that is not zipped, so that it opens in the browser. A re-run overwrites it by this `name`.
      - uses: actions/upload-artifact@v7
        id: review
        if: ${{ !cancelled() }}
        with:
          name: review.html
          path: __REVIEW__
          archive: false
          overwrite: true
      - name: Link to the pictures
        if: ${{ !cancelled() && steps.review.outputs.artifact-url }}
        env:
          REVIEW: ${{ steps.review.outputs.artifact-url }}
        run: echo "**[See the pictures]($REVIEW)**" >> "$GITHUB_STEP_SUMMARY"

  # This job may write, so it runs no code of the pull request. A fork's has the same text on the summary page of the run.
  comment:
    needs: shadows
    if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v8
        continue-on-error: true
        with:
          name: shadowcheck-report
          path: report
      - uses: actions/github-script@v8
        env:
          REVIEW: ${{ needs.shadows.outputs.review }}
        with:
          script: |
            const { existsSync, readFileSync } = require('node:fs');
            const marker = '<!-- __NAME__ -->';
            const run = `${context.serverUrl}/${context.repo.owner}/${context.repo.repo}/actions/runs/${context.runId}`;
            const summary = existsSync('report/summary.md')
              ? readFileSync('report/summary.md', 'utf8')
              : '## ❔ shadowcheck wrote no report\n';
            const pictures = process.env.REVIEW ? `**[See the pictures](${process.env.REVIEW})** · ` : '';
            const links = `${pictures}[The run](${run}) of ${context.payload.pull_request.head.sha}`;
            const body = `${marker}\n${summary.slice(0, 65000).replace('\n', () => `\n\n${links}\n`)}`;
            const issue = { ...context.repo, issue_number: context.issue.number };
            const comments = await github.paginate(github.rest.issues.listComments, issue);
            const own = comments.find((each) => each.user?.login === 'github-actions[bot]' && each.body.startsWith(marker));
            if (own) await github.rest.issues.updateComment({ ...context.repo, comment_id: own.id, body });
            else await github.rest.issues.createComment({ ...issue, body });
