# Checks every problem on four machines at once. Copy it to .github/workflows/. In place of each
# OWNER/judge@TAG, put the repository that you take judge from, and the tag of a release or a commit.
name: Check problems in shards

on: [push, pull_request]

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
      - uses: actions/checkout@v4
      - uses: OWNER/judge@TAG
        with:
          args: ""
      - name: Judge a share of the cases
        # Exit code 1 is a verdict, and the merge gives that. With GITHUB_ACTIONS unset, the
        # annotations come once, from the merge.
        run: env -u GITHUB_ACTIONS judge check --shard "$K/$N" --format json > "shard-$K.json" || test $? -eq 1
        env:
          K: ${{ matrix.shard }}
          N: ${{ strategy.job-total }}
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json

  merge:
    needs: shard
    # GitHub counts a skipped job as passed, so this one runs, and fails, if a shard is missing.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - uses: OWNER/judge@TAG
        with:
          args: merge shard-*.json --html report.html --junit junit.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: reports
          path: |
            report.html
            junit.xml
