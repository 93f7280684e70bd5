name: Plumbline
description: Checks GPU debug information, and reports on the pull request

inputs:
  command:
    description: check, triage or report
    default: check
  files:
    description: What to check or to merge, one path or pattern a line
    default: ""
  manifest:
    description: What the compiler promises
    default: ""
  toolchain:
    description: A release or a mix, which is installed and cached. For triage, one a line
    default: ""
  baseline:
    description: An earlier JSON report, to tell new findings from old
    default: ""
  fail-on:
    description: error, warning or new
    default: ""
  arguments:
    description: More arguments, one a line
    default: ""
  working-directory:
    description: What paths are relative to
    default: .
  name:
    description: Of the attached report and the comment. Each use in a workflow needs its own
    default: plumbline
  comment:
    description: Whether to keep a comment on the pull request, true or false
    default: "true"
  token:
    description: For the comment
    default: ${{ github.token }}
  package:
    description: A wheel of plumbline-gpu, as pip takes it. Else this Action's source is built, once
    default: ""

outputs:
  exit-code:
    description: 0 passed, 1 findings, 2 could not check
    value: ${{ steps.run.outputs.exit-code }}
  reports:
    description: A folder with report.json, report.md, report.html, report.sarif and report.xml
    value: ${{ steps.run.outputs.reports }}
  sarif:
    description: The file to upload for code scanning. Empty if the check could not be made
    value: ${{ steps.run.outputs.sarif }}

runs:
  using: composite
  steps:
    - id: keys
      name: Name the caches
      shell: bash
      run: '"$GITHUB_ACTION_PATH/ci/action/keys"'
      env:
        INPUT_TOOLCHAIN: ${{ inputs.toolchain }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_DIRECTORY: ${{ inputs.working-directory }}

    # Each cache is saved at once: actions/cache would not save it for a job that finds something.
    - id: wheel
      if: inputs.package == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/plumbline/wheel
        key: ${{ steps.keys.outputs.wheel }}
    - name: Install Plumbline
      shell: bash
      run: '"$GITHUB_ACTION_PATH/ci/action/install"'
      env:
        INPUT_PACKAGE: ${{ inputs.package }}
    - if: inputs.package == '' && steps.wheel.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/plumbline/wheel
        key: ${{ steps.keys.outputs.wheel }}

    - id: toolchains
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.keys.outputs.toolchain-folder }}
        key: ${{ steps.keys.outputs.toolchains }}
    - id: run
      name: Run Plumbline
      shell: bash
      run: '"$RUNNER_TEMP/plumbline/venv/bin/python" "$GITHUB_ACTION_PATH/ci/action/run.py"'
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_FILES: ${{ inputs.files }}
        INPUT_MANIFEST: ${{ inputs.manifest }}
        INPUT_TOOLCHAIN: ${{ inputs.toolchain }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_NAME: ${{ inputs.name }}
        TOOLCHAIN_FOLDER: ${{ steps.keys.outputs.toolchain-folder }}
    - if: steps.run.outputs.has-toolchains == 'true' && steps.toolchains.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.keys.outputs.toolchain-folder }}
        key: ${{ steps.keys.outputs.toolchains }}

    - uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.name }}
        path: ${{ steps.run.outputs.reports }}
        overwrite: true
    - name: Comment on the pull request
      if: inputs.comment == 'true'
      shell: bash
      run: '"$RUNNER_TEMP/plumbline/venv/bin/python" "$GITHUB_ACTION_PATH/ci/action/comment.py"'
      env:
        INPUT_NAME: ${{ inputs.name }}
        INPUT_TOKEN: ${{ inputs.token }}
        REPORTS: ${{ steps.run.outputs.reports }}
    - name: Give the verdict
      shell: bash
      run: exit "${EXIT_CODE:-2}"
      env:
        EXIT_CODE: ${{ steps.run.outputs.exit-code }}
