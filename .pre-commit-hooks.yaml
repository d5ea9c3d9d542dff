# A change in one file can break a lookup in another, so both hooks check the whole repository.
- id: koinlint
  name: koinlint
  description: Checks Koin dependency graphs. pre-commit builds koinlint once, and installs Rust for that if need be.
  entry: koinlint check
  language: rust
  pass_filenames: false
  files: \.(kts?|java|gradle|toml|properties|xml|dl|tsv)$
- id: koinlint-system
  name: koinlint
  description: Checks Koin dependency graphs with the koinlint that is on the PATH.
  entry: koinlint check
  language: system
  pass_filenames: false
  files: \.(kts?|java|gradle|toml|properties|xml|dl|tsv)$
