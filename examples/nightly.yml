# A nightly job for GitHub Actions. Copy it to .github/workflows/, set the variables under `env`, and
# under Settings > Pages choose "GitHub Actions" as the source.
#
# Each night's report is kept on the branch gridbatch-history, where it cannot expire as a cache does.
name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

env:
  SET: tests
  GATES: --fail-cpu 20 --fail-memory 20
  SINCE: "" # To accept a slowdown, put the label of its first night here.
  GRIDBATCH_SOURCE: tools/gridbatch # where this repository has gridbatch, as a submodule or a copy

permissions:
  contents: write
  pages: write
  id-token: write

concurrency: nightly

jobs:
  nightly:
    runs-on: ubuntu-24.04
    environment:
      name: github-pages
      url: ${{ steps.publish.outputs.page_url }}
    steps:
      - name: Check out
        uses: actions/checkout@v4
        with:
          submodules: true

      - name: Install gridbatch
        run: |
          source "$GRIDBATCH_SOURCE/scripts/common.sh"
          install_packages build
          cmake -S "$GRIDBATCH_SOURCE" -B "$RUNNER_TEMP/gridbatch"
          cmake --build "$RUNNER_TEMP/gridbatch" -j "$(nproc)"
          echo "$RUNNER_TEMP/gridbatch/bin" >>"$GITHUB_PATH"

      - name: Fetch the history
        id: history
        run: |
          branch=$(git ls-remote origin refs/heads/gridbatch-history)
          if [ -n "$branch" ]; then
            git fetch --depth 1 origin gridbatch-history
            git worktree add --detach history FETCH_HEAD
          else
            git worktree add --detach history "$(git -c user.name=nightly -c user.email=nightly@invalid \
              commit-tree -m "Start the history" "$(git mktree </dev/null)")"
          fi

      - name: Run the set
        run: |
          label=$(date -u +%F)-$GITHUB_RUN_NUMBER.$GITHUB_RUN_ATTEMPT
          mkdir -p site
          gridbatch verify "$SET" --label "$label" --report "history/$label.json" --report site/run.html

      - name: Keep the history
        id: keep
        if: ${{ !cancelled() && steps.history.outcome == 'success' }}
        run: |
          cd history
          git add -- *.json
          git -c user.name=nightly -c user.email=nightly@invalid commit -m "Add run $GITHUB_RUN_NUMBER"
          git push origin HEAD:refs/heads/gridbatch-history

      - name: Gate
        id: gate
        if: ${{ !cancelled() && steps.keep.outcome == 'success' }}
        run: |
          read -r -a gates <<<"$GATES"
          gridbatch compare history/*.json "${gates[@]}" ${SINCE:+--since "$SINCE"} \
            --report site/index.html --report "md:$GITHUB_STEP_SUMMARY"

      - name: Upload the pages
        id: upload
        if: ${{ !cancelled() && steps.gate.outcome != 'skipped' }}
        uses: actions/upload-pages-artifact@v3
        with:
          path: site

      - name: Publish the pages
        id: publish
        if: ${{ !cancelled() && steps.upload.outcome == 'success' }}
        uses: actions/deploy-pages@v4
