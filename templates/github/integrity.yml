# Checks that the ledgers only grew and that no gate was weakened. Delete this file to stop;
# nothing depends on it.
name: {{integrityName}}

on:
  pull_request:
  push:
    branches: [{{branch}}]

permissions:
  contents: read

jobs:
  integrity:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          # The ledgers are held against every earlier commit.
          fetch-depth: 0
          persist-credentials: false
      {{setup}}
      - run: npx --no cwv-harness verify-integrity
        working-directory: {{dir}}
