# The peers of `bench/run`. The product uses none of them.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pytorch=2.14.1=cpu_mkl*
  - transformers=5.9.0
  - scikit-learn=1.9.1
  - clingo=5.8.0
  - fasttext=0.9.2
  - time
  - pip
  - pip:
      - klaycircuits==0.1.2
      - nncf==3.4.0
      - onnx==1.24.0
      - onnxruntime==1.32.0
      - openvino==2026.5.1
      - orjson==3.11.4
      - reelay==25.0.0
      - scarlet-ltl==0.0.4
