# The linter of these scripts.
channels: [conda-forge, nodefaults]
dependencies:
  - shellcheck=0.11.0
