# Liveness: each p is answered by an s.
mode: sequential
length: [10, 25]
seed: 12345

splits:
  train: {path: data/train, samples: 800}
  val: {path: data/val, samples: 100}
  test: {path: data/test, samples: 100}

minizinc_prefix: |
  include "all_different.mzn";

predicates:
  p(X,Y,Z): '(X + Y) mod 10 = Z'
  q(X,Y,Z): 'all_different([X, Y, Z])'
  r(X,Y,Z): '(X < Y /\ Y < Z) \/ (X > Y /\ Y > Z)'
  s(X,Y,Z): 'X != Y /\ (X = Z \/ Y = Z)'

formula: 'G(p(X,Y,Z) -> F s(X,Y,Z))'

types:
  digit:
    0: fsdd/0
    1: fsdd/1
    2: fsdd/2
    3: fsdd/3
    4: fsdd/4
    5: fsdd/5
    6: fsdd/6
    7: fsdd/7
    8: fsdd/8
    9: fsdd/9

domains: {X: digit, Y: digit, Z: digit}
streams: {X: x, Y: y, Z: z}

avoid_states:
  accepting_sinks: {linear: 0.01}
  rejecting_sinks: {linear: 0.01}
  self_loops: {linear: 0.1}
