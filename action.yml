name: cwv-harness
description: Tells you whether a pull request made the site faster or slower, by how much, and why.

inputs:
  working-directory:
    description: The app's folder.
    default: .
  args:
    description: Flags for `cwv-harness compare`, such as `--pages /,/pricing --strict`. No shell reads them.
    default: ""
  baseline:
    description: A URL, a folder or a git ref. By default, the commit that the pull request builds on.
    default: ""
  candidate:
    description: A URL, a folder or a git ref. By default, what is checked out.
    default: .
  shard:
    description: Measure one share of the tests, such as `2/8`, and leave the verdict to a job that merges.
    default: ""
  merge:
    description: With `true`, measure nothing and merge this workflow run's shards.
    default: "false"
  name:
    description: Names the artifact and the comment. Each comparison of a pull request needs its own.
    default: cwv-harness
  pictures:
    description: Whether to upload screenshots and filmstrips. `always`, `never`, or `auto` for all but signed-in runs.
    default: auto
  comment:
    description: Whether to keep a comment on the pull request up to date.
    default: "true"
  cache:
    description: Whether to keep the baseline's build for the pull request's next push.
    default: "true"
  token:
    description: For the comment, which needs write access to pull requests. No build sees it.
    default: ${{ github.token }}

outputs:
  exit-code:
    description: The comparison's exit code.
    value: ${{ steps.measure.outputs.exit-code }}
  results:
    description: The folder that was uploaded, for `cwv-harness result`. Empty if nothing was measured.
    value: ${{ steps.measure.outputs.upload }}
  report-url:
    description: Where the artifact can be downloaded.
    value: ${{ steps.upload.outputs.artifact-url }}

# Every value reaches a step through `env`. One written into `run` would be read as shell code.
# Output is one stream, so that all of it falls between the lines that turn workflow commands off and on.
runs:
  using: composite
  steps:
    - name: Find or build cwv-harness
      id: harness
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ACTION_PATH: ${{ github.action_path }}
      run: |
        if ! root=$(node -p 'path.dirname(require.resolve("cwv-harness/package.json"))' 2>/dev/null); then
          root=$ACTION_PATH
          if [ ! -d "$root/dist" ]; then
            (cd "$root" && npm ci --include=dev --ignore-scripts && node scripts/build.mjs)
          fi
        fi
        echo "steps=$root/dist/cli/github-action.js" >> "$GITHUB_OUTPUT"

    - name: Find the baseline
      id: prepare
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        CWV_HARNESS_STEPS: ${{ steps.harness.outputs.steps }}
        CWV_HARNESS_INPUT_ARGS: ${{ inputs.args }}
        CWV_HARNESS_INPUT_BASELINE: ${{ inputs.baseline }}
        CWV_HARNESS_INPUT_CANDIDATE: ${{ inputs.candidate }}
        CWV_HARNESS_INPUT_SHARD: ${{ inputs.shard }}
        CWV_HARNESS_INPUT_MERGE: ${{ inputs.merge }}
        CWV_HARNESS_INPUT_NAME: ${{ inputs.name }}
        CWV_HARNESS_INPUT_PICTURES: ${{ inputs.pictures }}
        CWV_HARNESS_INPUT_COMMENT: ${{ inputs.comment }}
        CWV_HARNESS_INPUT_CACHE: ${{ inputs.cache }}
      run: exec node "$CWV_HARNESS_STEPS" prepare 2>&1

    - name: Restore the baseline's build
      id: restore
      if: steps.prepare.outputs.cache-key != ''
      continue-on-error: true
      uses: actions/cache/restore@v5
      with:
        key: ${{ steps.prepare.outputs.cache-key }}
        path: ${{ steps.prepare.outputs.cache-path }}

    - name: Download the shards
      if: steps.prepare.outputs.shards != ''
      continue-on-error: true
      uses: actions/download-artifact@v8
      with:
        pattern: ${{ steps.prepare.outputs.artifact }}-shard-*
        path: ${{ steps.prepare.outputs.shards }}

    - name: Compare
      id: measure
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        CWV_HARNESS_STEPS: ${{ steps.harness.outputs.steps }}
        CWV_HARNESS_JOB: ${{ steps.prepare.outputs.job }}
      run: exec node "$CWV_HARNESS_STEPS" measure 2>&1

    - name: Save the baseline's build
      if: steps.prepare.outputs.cache-key != '' && steps.restore.outputs.cache-hit != 'true' && steps.measure.outputs.upload != ''
      continue-on-error: true
      uses: actions/cache/save@v5
      with:
        key: ${{ steps.prepare.outputs.cache-key }}
        path: ${{ steps.prepare.outputs.cache-path }}

    - name: Upload the report
      id: upload
      if: steps.measure.outputs.upload != ''
      continue-on-error: true
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.prepare.outputs.artifact }}
        path: ${{ steps.measure.outputs.upload }}
        overwrite: true

    - name: Give the verdict
      shell: bash
      env:
        CWV_HARNESS_STEPS: ${{ steps.harness.outputs.steps }}
        CWV_HARNESS_JOB: ${{ steps.prepare.outputs.job }}
        CWV_HARNESS_REPORT_URL: ${{ steps.upload.outputs.artifact-url }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: exec node "$CWV_HARNESS_STEPS" publish 2>&1
