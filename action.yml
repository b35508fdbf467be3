name: Check problems with judge
description: Installs judge and runs it, keeping the judge and its cache between runs. For Linux runners.

inputs:
  args:
    description: >-
      What follows `judge`, as a shell reads it. Each line is a command, and the first that fails ends the step.
      If it is empty, `judge` is only put on the PATH.
    default: check
  working-directory:
    description: The folder to run it in.
    default: .

runs:
  using: composite
  steps:
    - id: prepare
      run: bash "$GITHUB_ACTION_PATH/.github/action.sh" prepare
      shell: bash

    - id: binary
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/judge
        key: judge-binary-${{ steps.prepare.outputs.build }}
    - if: steps.binary.outputs.cache-hit != 'true'
      run: bash "$GITHUB_ACTION_PATH/.github/action.sh" install_judge
      shell: bash
      env:
        # In a composite action, these two have their values only under `env`.
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
    # Saved now, so that a failing check does not cost the next run a build.
    - if: steps.binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/judge
        key: judge-binary-${{ steps.prepare.outputs.build }}

    # An entry is never replaced, so each run saves a new one, and starts from the latest.
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/judge-cache
        key: judge-cache-${{ steps.prepare.outputs.build }}-${{ github.job }}-${{ strategy.job-index }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: judge-cache-${{ steps.prepare.outputs.build }}-${{ github.job }}-${{ strategy.job-index }}-
    - id: judge
      run: bash "$GITHUB_ACTION_PATH/.github/action.sh" run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
    # actions/cache saves at the end of the job, but only of one that passes.
    - if: ${{ failure() && steps.judge.outcome == 'failure' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/judge-cache
        key: judge-cache-${{ steps.prepare.outputs.build }}-${{ github.job }}-${{ strategy.job-index }}-${{ github.run_id }}-${{ github.run_attempt }}
