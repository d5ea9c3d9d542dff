name: koinlint
description: Checks Koin dependency graphs from source, and puts koinlint on the PATH for later steps.
branding: { icon: git-merge, color: orange }

inputs:
  path:
    description: The folder to check.
    default: .
  check:
    description: Set to false to only install koinlint.
    default: 'true'
  fail-on:
    description: The least severity that fails the step.
    default: error

outputs:
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.check.outputs.sarif }}

runs:
  using: composite
  steps:
    - shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        RELEASE_REPOSITORY: ${{ github.action_repository }}
        RELEASE_TAG: ${{ github.action_ref }}
      run: '"$GITHUB_ACTION_PATH/scripts/install-in-action"'
    - id: check
      if: inputs.check == 'true'
      shell: bash
      env:
        FOLDER: ${{ inputs.path }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: |
        echo "sarif=$RUNNER_TEMP/koinlint.sarif" >>"$GITHUB_OUTPUT"
        koinlint check --format github --fail-on "$FAIL_ON" --report "sarif:$RUNNER_TEMP/koinlint.sarif" -- "$FOLDER"
