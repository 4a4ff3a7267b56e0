formula: 'G(p(A) -> F q(B))'
predicates: {'p(V)': V = 1, 'q(V)': V = 2}
types: {tone: {0: t/0, 1: t/1, 2: t/2}}
domains: {A: tone, B: tone}
length: [3, 6]
splits: {train: {path: a, samples: 80}, val: {path: b, samples: 20}, test: {path: c, samples: 40}}
