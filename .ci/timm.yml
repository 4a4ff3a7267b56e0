# The reference for ResNet18. It is apart from tools.yml because torchvision needs an older PyTorch.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - timm=1.0.27
  - torchvision=0.25.0=cpu*
