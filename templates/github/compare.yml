# Compares each pull request with its base. Delete this file to stop; nothing depends on it.
name: {{name}}

on: pull_request

permissions:
  contents: read
  pull-requests: write

# A run for an older push must not finish last and have the last word.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  compare:
    runs-on: ubuntu-latest
    timeout-minutes: 60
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
