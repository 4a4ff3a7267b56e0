# Spot, the oracle and peer for LTLf. Its Graphviz does not solve together with tools.yml.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - spot=2.15.1
