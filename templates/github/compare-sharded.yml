# Compares each pull request with its base, on several machines. Delete this file to stop;
# nothing depends on it. The `compare` job has the verdict: require that one.
name: {{name}}

on: pull_request

permissions:
  contents: read

# A run for an older push must not finish last and have the last word.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  shard:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: {{shards}}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
          persist-credentials: false
      {{setup}}
      - uses: {{action}}
        with:
          name: {{name}}
          working-directory: {{dir}}
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}

  compare:
    needs: shard
    # GitHub counts a skipped job as passed, so this one must run when a shard fails too.
    if: always()
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      {{setup}}
      - uses: {{action}}
        with:
          name: {{name}}
          working-directory: {{dir}}
          merge: true
