# Adds real users' vitals to harness/field.jsonl each day. Delete this file to stop; nothing
# depends on it. It needs "field" in the config, and the right to push to the default branch.
name: {{fieldName}}

on:
  {{schedule}}
  workflow_dispatch:

permissions:
  contents: write

concurrency: ${{ github.workflow }}

jobs:
  snapshot:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      {{setup}}
      - run: npx --no cwv-harness field snapshot
        working-directory: {{dir}}
        env:
          # Add here what your field.rumCommand needs.
          CRUX_API_KEY: ${{ secrets.CRUX_API_KEY }}
      # When one source fails, what the other gave is still worth keeping.
      - name: Commit the new windows
        if: ${{ !cancelled() }}
        working-directory: {{dir}}
        run: |
          [ -f harness/field.jsonl ] || exit 0
          git add harness/field.jsonl harness/.gitattributes
          git diff --cached --quiet && exit 0
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git commit --no-verify --message 'Record field data'
          git pull --rebase --autostash
          git push --no-verify
