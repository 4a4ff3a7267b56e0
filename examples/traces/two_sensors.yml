# Whenever device A is in state 4, device B is in state 7 then or later.
mode: sequential
length: [10, 25]
seed: 12345

splits:
  train: {path: data/train, samples: 800}
  val: {path: data/val, samples: 100}
  test: {path: data/test, samples: 100}

predicates:
  p(A): 'A = 4'
  q(B): 'B = 7'

formula: 'G(p(A) -> F q(B))'

types:
  digit:
    0: sounds/0
    1: sounds/1
    2: sounds/2
    3: sounds/3
    4: sounds/4
    5: sounds/5
    6: sounds/6
    7: sounds/7
    8: sounds/8
    9: sounds/9

domains: {A: digit, B: digit}
streams: {A: a, B: b}

avoid_states:
  accepting_sinks: {linear: 0.01}
  rejecting_sinks: {linear: 0.01}
  self_loops: {linear: 0.1}
