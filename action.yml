name: reviewbot
description: A diff shows what changed; reviewbot shows who depended on it.
branding:
  icon: git-pull-request
  color: blue

inputs:
  token:
    description: The token that reads the repository and posts the review.
    default: ${{ github.token }}
  fail-on:
    description: The mildest finding that fails the job (never, breaks, likely-breaks or affected). Overrides the config.
    default: ""
  config:
    description: The config file's path on the base branch, if it is neither .reviewbot.toml nor pyproject.toml.
    default: ""
  anthropic-api-key:
    description: With a key, code around the findings is sent to Claude for a second opinion.
    default: ""
  dependents:
    description: Other repositories to check against the change, each as OWNER/NAME.
    default: ""
  dependents-token:
    description: A token that reads their contents, if `token` cannot.
    default: ""
  shown-dependents:
    description: Private dependents that may be named and quoted, each as LIBRARY:DEPENDENT.
    default: ""
  cache:
    description: Whether to keep the environment and the graph in the Actions cache.
    default: "true"

outputs:
  reviewed:
    description: '"true", or "false" if the run was skipped or only warmed the cache.'
    value: ${{ steps.review.outputs.reviewed }}
  breaks:
    description: The number of sites that break.
    value: ${{ steps.review.outputs.breaks }}
  likely-breaks:
    description: The number of sites that would break but for one unknown.
    value: ${{ steps.review.outputs.likely-breaks }}
  affected:
    description: The number of other sites that reach changed code.
    value: ${{ steps.review.outputs.affected }}
  ambiguous:
    description: The number of other sites that may reach changed code.
    value: ${{ steps.review.outputs.ambiguous }}
  report:
    description: The path of the JSON report.
    value: ${{ steps.review.outputs.report }}
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.review.outputs.sarif }}

runs:
  using: composite
  steps:
    - name: Check the runner
      shell: bash
      run: |
        case "$RUNNER_OS $RUNNER_ARCH" in
          "Linux X64" | "Linux ARM64" | "Windows X64" | "macOS ARM64") ;;
          *)
            echo "::error title=reviewbot::Some of reviewbot's packages have no build for $RUNNER_OS $RUNNER_ARCH." \
              "The review is the same on any runner: use runs-on: ubuntu-latest."
            exit 2
            ;;
        esac

    - id: python
      uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
      with:
        python-version: "3.12"
        update-environment: false

    - id: keys
      name: Name the caches
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        LOCK: ${{ inputs.anthropic-api-key != '' && 'claude' || 'base' }}
      run: |
        cd "$GITHUB_ACTION_PATH"
        packages=$({ echo "$PYTHON"; cat scripts/install.py "requirements/$LOCK.txt"; } | git hash-object --stdin)
        # Both locks have the same grammars, so a job with a key and one without can share a graph.
        lock=$({ echo "$PYTHON"; cat requirements/base.txt; } | git hash-object --stdin)
        source=$(find reviewbot -type f ! -name '*.pyc' -print0 | sort -z | xargs -0 cat | git hash-object --stdin)
        {
          echo "lock=$LOCK"
          echo "environment=reviewbot-environment-$RUNNER_OS-$RUNNER_ARCH-$packages"
          echo "graph=reviewbot-graph-$RUNNER_OS-$lock-$source-"
        } >> "$GITHUB_OUTPUT"

    - id: environment
      if: inputs.cache == 'true'
      uses: actions/cache/restore@cdf6c1fa76f9f475f3d7449005a359c84ca0f306 # v5.0.3
      with:
        path: ${{ runner.temp }}/reviewbot/environment
        key: ${{ steps.keys.outputs.environment }}

    - name: Install the locked packages
      if: steps.environment.outputs.cache-hit != 'true'
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        LOCK: ${{ steps.keys.outputs.lock }}
      run: |
        # Outside GitHub's own runners, this Python finds its libpython only through this variable.
        export LD_LIBRARY_PATH="${PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        cd "$GITHUB_ACTION_PATH"
        environment="$RUNNER_TEMP/reviewbot/environment"
        "$PYTHON" -I scripts/install.py "$environment" "$LOCK"
        # Compiling every package would slow this job, and compiling none every later one. An import compiles what runs.
        python="$environment/bin/python"
        [ -e "$python" ] || python="$environment/Scripts/python.exe"
        "$python" -I -c 'import click, github, msgspec, pathspec, requests, tomli, unidiff'

    # Saved before the review, so that a job which fail-on ends still leaves it for the next.
    - if: inputs.cache == 'true' && steps.environment.outputs.cache-hit != 'true'
      uses: actions/cache/save@cdf6c1fa76f9f475f3d7449005a359c84ca0f306 # v5.0.3
      with:
        path: ${{ runner.temp }}/reviewbot/environment
        key: ${{ steps.keys.outputs.environment }}

    # Facts are filed by blob, so the graph of any nearby commit saves nearly as much as the base's own.
    - id: graph
      if: inputs.cache == 'true'
      uses: actions/cache/restore@cdf6c1fa76f9f475f3d7449005a359c84ca0f306 # v5.0.3
      with:
        path: ${{ runner.temp }}/reviewbot/cache
        key: >-
          ${{ steps.keys.outputs.graph }}${{ inputs.anthropic-api-key != '' && github.event.pull_request.head.sha
          || github.event.pull_request.base.sha || github.sha }}
        restore-keys: ${{ steps.keys.outputs.graph }}

    - id: review
      name: Review
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_DEPENDENTS: ${{ inputs.dependents }}
        INPUT_DEPENDENTS_TOKEN: ${{ inputs.dependents-token }}
        REVIEWBOT_SHOWN_DEPENDENTS: ${{ inputs.shown-dependents }}
        ANTHROPIC_API_KEY: ${{ inputs.anthropic-api-key }}
        REVIEWBOT_LLM: ${{ inputs.anthropic-api-key != '' }}
        REVIEWBOT_CACHE_DIR: ${{ runner.temp }}/reviewbot/cache/graph
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        python="$RUNNER_TEMP/reviewbot/environment/bin/python"
        [ -e "$python" ] || python="$RUNNER_TEMP/reviewbot/environment/Scripts/python.exe"
        # reviewbot runs from the Action's own folder, so nothing outside the lock is needed to build it.
        packages=$("$python" -I -c 'import sysconfig; print(sysconfig.get_path("purelib"), end="")')
        echo "$GITHUB_ACTION_PATH" > "$packages/reviewbot.pth"
        # -I keeps the pull request's own files, such as a json.py, from being imported.
        "$python" -I -c 'from reviewbot.cli import main; main()' action

    # What a pull request saves serves only that pull request, so it saves only if it found nothing, or to keep
    # Claude's answers: asked again on the same head, Claude would cost tokens and reword the comments.
    - if: >-
        !cancelled() && inputs.cache == 'true' && steps.review.outputs.reviewed != ''
        && steps.graph.outputs.cache-hit != 'true'
        && (github.event_name == 'push' || (github.event_name == 'pull_request'
        && steps.review.outputs.reviewed == 'true'
        && (steps.graph.outputs.cache-matched-key == '' || inputs.anthropic-api-key != '')))
      uses: actions/cache/save@cdf6c1fa76f9f475f3d7449005a359c84ca0f306 # v5.0.3
      with:
        path: ${{ runner.temp }}/reviewbot/cache
        key: ${{ steps.graph.outputs.cache-primary-key }}
