# wasm-opt for a release build, and what runs the engine's tests in browsers.
channels: [conda-forge, nodefaults]
dependencies:
  - binaryen=121
  - geckodriver=0.37.1
  - wasm-pack=0.14.0
