name: Release

# A tag publishes a release. A run by hand only builds and tests one.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: .ci/release
      - name: Check that the tag is the version, as the action goes by that
        if: github.ref_type == 'tag'
        run: test -f "dist/judge-${GITHUB_REF_NAME#v}-$(uname -m)-linux.tar.gz"
      - name: Test the wheel, in both tiers
        run: |
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          sudo apt-get update -qq
          sudo apt-get install -qq python3-pytest
          .ci/wheel dist/*.whl
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist

  publish:
    needs: build
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum --check ./*.sha256
      - run: gh release create "$GITHUB_REF_NAME" ./* --verify-tag --notes "CHANGELOG.md says what to do when you upgrade."
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
