channels:
  - conda-forge
dependencies:
  - python=3.12
  - pytorch-cpu=2.10
  - py-opencv=4.13=headless*
  - onnxruntime
  - timm
  - numpy
  - mypy=1.20
  - ruff=0.16
