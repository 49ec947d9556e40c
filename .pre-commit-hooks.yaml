# These run the unwedge that is on PATH. All but fmt take folders in `args`, not the changed files: a change to one
# file can break another that imports it, or that is deployed with it.
- id: unwedge-fmt
  name: unwedge fmt
  description: Formats the changed specs.
  entry: unwedge fmt
  args: [--]
  language: system
  files: \.uw$

- id: unwedge-lint
  name: unwedge lint
  description: Validates every spec, without searching.
  entry: unwedge lint
  args: [.]
  language: system
  files: \.uw$
  pass_filenames: false

- id: unwedge-test
  name: unwedge test
  description: Runs the expect lines of every spec.
  entry: unwedge test
  args: [.]
  language: system
  files: \.uw$
  pass_filenames: false

- id: unwedge-scan
  name: unwedge scan
  description: Finds teardown hangs in the manifests that args names.
  entry: unwedge scan
  language: system
  files: \.(ya?ml|json)$
  pass_filenames: false
