- id: checkpoint
  name: Check checkpoints
  description: Check every checkpoint of the repository, since a change to the code can make any of them stale.
  entry: checkpoint check
  language: python
  pass_filenames: false
  always_run: true
