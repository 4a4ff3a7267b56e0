# Linters, and the oracles and peers that tests and benchmarks compare with. The product uses none of them.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-22=22.1.0
  - clang-format=22.1.0
  - clang-tools=22.1.0
  - ruff=0.16.9
  - mypy=1.20.0
  - python=3.13
  - pytest=9.1.1
  - pytorch=2.14.1=cpu_mkl*
  - transformers=5.9.0
  - scikit-learn=1.9.1
  - openpyxl=3.1.5
  - pyyaml=6.0.3
  - pip
  - pip:
      - dask==2026.11.0
      - distributed==2026.11.0
      - pandas==3.1.2
      - polars==2.2.0
      - matplotlib==3.11.2
      - problog==2.2.9
      - reelay==25.0.0
      - selenium==4.51.0
      - sentencepiece==0.2.1
      - protobuf==6.33.0
      - soundfile==0.14.0
