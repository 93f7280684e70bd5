# Tries the kernels on every known assembler, in four shards, and merges them.
name: Assembler triage

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
      - name: Compile the kernels
        run: make kernels
      - uses: OWNER/plumbline@main
        # The merged report gives the verdict, and fails if a shard is missing.
        continue-on-error: true
        with:
          command: triage
          files: build/kernels/*.bc
          toolchain: all
          arguments: --shard=${{ matrix.shard }}/4
          name: shard-${{ matrix.shard }}

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
      - uses: OWNER/plumbline@main
        with:
          command: report
          files: shard-*/report.json
          name: triage
