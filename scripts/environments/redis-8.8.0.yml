# The real Redis that the tests compare with.
channels: [conda-forge, nodefaults]
dependencies:
  - redis-server=8.8.0
