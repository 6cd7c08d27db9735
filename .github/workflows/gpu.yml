# Needs a self-hosted runner labelled `gpu`, with a driver, nvcc, CMake and Python.
# It does not run for pull requests: a fork's code should not reach your machine unread.
name: GPU
on:
  push:
    branches: [main]
  workflow_dispatch:
permissions:
  contents: read
concurrency: gpu
jobs:
  verify:
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 60
    env:
      PRIMER_NO_MANAGED: "1" # Remove this on a GPU that nobody shares.
      CTEST_PARALLEL_LEVEL: "8"
    steps:
      - uses: actions/checkout@v4
      - run: ./primer doctor --backend gpu
      - run: cmake --preset gpu-ci
      - run: cmake --build --preset gpu-ci --parallel "$(nproc)"
      - run: cmake --build --preset gpu-ci-test
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: junit
          path: build-gpu-ci/junit.xml
