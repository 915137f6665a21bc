- id: reviewbot
  name: reviewbot
  description: Show who depended on what a push changes.
  entry: reviewbot hook run
  language: python
  stages: [pre-push]
  pass_filenames: false
  always_run: true
  # pre-commit hides the output of a hook that passes, and by default this one always passes.
  verbose: true
  minimum_pre_commit_version: "3.2.0"
