name: crdpolicy
description: Tell, without a cluster, what a release of Kubernetes will do with your manifests.
branding:
  icon: check-circle
  color: blue

inputs:
  targets:
    description: What to check against, separated by commas or spaces. The default is what .crdpolicy.yaml says.
    default: ""
  paths:
    description: The files and folders to check, one on each line. The default is what .crdpolicy.yaml says.
    default: ""
  format:
    description: The format of the report. With github, findings become annotations.
    default: github
  out:
    description: A file to write the report to, in place of the log.
    default: ""
  args:
    description: Further arguments of crdpolicy eval, separated by spaces or lines. Quotes have no meaning.
    default: ""
  binary:
    description: An installed crdpolicy to use. The default is to build this revision, and to cache it.
    default: ""

runs:
  using: composite
  steps:
    - id: source
      if: inputs.binary == ''
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find go.mod go.sum bundles cmd evaluator internal policies -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "digest=$digest" >> "$GITHUB_OUTPUT"
        echo "go=$(awk '$1 == "go" { print $2 }' go.mod)" >> "$GITHUB_OUTPUT"
    - id: cache
      if: inputs.binary == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/crdpolicy-bin
        key: crdpolicy-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v5
      with:
        go-version: ~${{ steps.source.outputs.go }}
        cache: false
    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        CGO_ENABLED: "0"
        GOBIN: ${{ runner.temp }}/crdpolicy-bin
      run: go -C "$GITHUB_ACTION_PATH" install ./cmd/crdpolicy
    # Saved before the check, since a job that fails saves nothing.
    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/crdpolicy-bin
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - shell: bash
      env:
        CRDPOLICY: ${{ inputs.binary || format('{0}/crdpolicy-bin/crdpolicy', runner.temp) }}
        INPUT_TARGETS: ${{ inputs.targets }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_FORMAT: ${{ inputs.format }}
        INPUT_OUT: ${{ inputs.out }}
        INPUT_ARGS: ${{ inputs.args }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/run.sh"
