name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, program: dist/EffectLab/effectlab }
          - { os: windows-latest, program: dist/EffectLab/effectlab-cli.exe }
          - { os: macos-latest, program: dist/EffectLab.app/Contents/MacOS/effectlab-cli }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "3.11" }
      - if: runner.os == 'Linux'
        run: sudo apt-get update && xargs sudo apt-get install -y < tools/packaging/debian-packages.txt
      - if: runner.os == 'Windows'
        run: choco install innosetup --no-progress
      - run: python tools/dev.py bundle
      - run: ${{ matrix.program }} self-test
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ runner.os }}
          path: dist/EffectLab-*

  draft:
    needs: bundle
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    permissions: { contents: write }
    steps:
      - uses: actions/download-artifact@v4
        with: { merge-multiple: true }
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" EffectLab-*
        env:
          GH_TOKEN: ${{ github.token }}
