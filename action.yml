name: crdpolicy
description: Tell, without a cluster, what a release of Kubernetes will do with your manifests.
branding:
  icon: check-circle
  color: blue

inputs:
  command:
    description: eval checks the tree as it stands, and diff checks the change from the merge base.
    default: eval
  base:
    description: The branch or commit that diff takes the merge base with.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  fetch:
    description: Whether to download the charts, bases and CRDs that the tree refers to. They are cached between runs.
    default: "false"
  summary:
    description: Whether to write the report to the job summary too.
    default: "true"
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
    description: Further arguments of the command, separated by spaces or lines. Quotes have no meaning.
    default: ""
  binary:
    description: An installed crdpolicy to use. The default is the released binary of this revision, or else to build and cache one.
    default: ""

runs:
  using: composite
  steps:
    - id: released
      if: inputs.binary == ''
      shell: bash
      env:
        VERSION: ${{ github.action_ref }}
        RELEASES: https://github.com/${{ github.action_repository }}/releases/download
      run: |
        if ! bash "$GITHUB_ACTION_PATH/.github/action/download.sh" "$RUNNER_TEMP/crdpolicy-bin"; then
          echo "build=true" >> "$GITHUB_OUTPUT"
        fi
    - id: source
      if: steps.released.outputs.build
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find go.mod go.sum bundles cmd evaluator internal policies -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "digest=$digest" >> "$GITHUB_OUTPUT"
        echo "go=$(awk '$1 == "go" { print $2 }' go.mod)" >> "$GITHUB_OUTPUT"
    - id: cache
      if: steps.released.outputs.build
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/crdpolicy-bin
        key: crdpolicy-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - if: steps.released.outputs.build && steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v5
      with:
        go-version: ~${{ steps.source.outputs.go }}
        cache: false
    - if: steps.released.outputs.build && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        CGO_ENABLED: "0"
        GOBIN: ${{ runner.temp }}/crdpolicy-bin
      run: go -C "$GITHUB_ACTION_PATH" install ./cmd/crdpolicy
    # Saved before the check, since a job that fails saves nothing.
    - if: steps.released.outputs.build && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/crdpolicy-bin
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - id: sources
      if: inputs.fetch == 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/crdpolicy-cache
        key: crdpolicy-sources-${{ github.run_id }}
        restore-keys: crdpolicy-sources-
    - shell: bash
      env:
        CRDPOLICY_CACHE: ${{ inputs.fetch == 'true' && format('{0}/crdpolicy-cache', runner.temp) || env.CRDPOLICY_CACHE }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FETCH: ${{ inputs.fetch }}
        INPUT_SUMMARY: ${{ inputs.summary }}
        CRDPOLICY: ${{ inputs.binary || format('{0}/crdpolicy-bin/crdpolicy', runner.temp) }}
        INPUT_TARGETS: ${{ inputs.targets }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_FORMAT: ${{ inputs.format }}
        INPUT_OUT: ${{ inputs.out }}
        INPUT_ARGS: ${{ inputs.args }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/run.sh"
    # Saved only where the cache has gained a source: the key is a digest of its entries.
    - if: ${{ !cancelled() && inputs.fetch == 'true' }}
      id: fetched
      shell: bash
      run: |
        digest=$(cat "$RUNNER_TEMP"/crdpolicy-cache/*/sources/* 2>/dev/null | git hash-object --stdin) || true
        echo "key=crdpolicy-sources-$digest" >> "$GITHUB_OUTPUT"
    - if: ${{ !cancelled() && inputs.fetch == 'true' && steps.fetched.outputs.key != steps.sources.outputs.cache-matched-key }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/crdpolicy-cache
        key: ${{ steps.fetched.outputs.key }}
