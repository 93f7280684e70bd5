# Checks each pull request. Put the owner of your copy of Plumbline in `uses`, and pin it.
name: Debug information

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write
  security-events: write

concurrency:
  group: plumbline-${{ github.ref }}
  cancel-in-progress: true

jobs:
  plumbline:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - name: Compile the kernels
        run: make kernels
      - uses: OWNER/plumbline@main
        id: plumbline
        with:
          files: build/kernels/*.bc
          manifest: tests/manifest.json
          toolchain: 13.4.92
      # For code scanning. Leave this step and its permission out if you do not use that.
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && steps.plumbline.outputs.sarif != '' }}
        with:
          sarif_file: ${{ steps.plumbline.outputs.sarif }}
