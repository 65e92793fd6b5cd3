- id: ark-check
  name: ark check
  description: Check the architecture in .ark/vocab.yaml. Builds ark on first use.
  entry: ark check
  language: rust
  pass_filenames: false
  always_run: true
- id: ark-check-installed
  name: ark check
  description: Check the architecture in .ark/vocab.yaml, with the ark that is on the PATH.
  entry: ark check
  language: system
  pass_filenames: false
  always_run: true
