# Checks each pull request. Put the owner of your copy of Plumbline in `uses`, and pin it.
name: Debug information

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: plumbline-${{ github.ref }}
  cancel-in-progress: true

jobs:
  plumbline:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: Compile the kernels
        run: make kernels
      - uses: OWNER/plumbline@main
        with:
          files: build/kernels/*.bc
          manifest: tests/manifest.json
          toolchain: 13.4.92
