# conda supplies Python; pip installs Phasebook with the pinned libraries. Run from the checkout.
name: phasebook
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .[lab]
