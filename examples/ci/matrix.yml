# Checks every problem on four machines at once. Copy it to .github/workflows/, and set the
# repository variable JUDGE_URL to the git URL that you install judge from.
name: Check problems in shards

on: [push, pull_request]

permissions:
  contents: read

jobs:
  install:
    runs-on: ubuntu-24.04
    steps:
      - name: Install judge
        run: cargo install --locked --git "${JUDGE_URL:?set the repository variable JUDGE_URL}" judge
        env:
          JUDGE_URL: ${{ vars.JUDGE_URL }}
      - uses: actions/upload-artifact@v4
        with:
          name: judge
          path: ~/.cargo/bin/judge

  shard:
    needs: install
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: judge
          path: ${{ runner.temp }}
      - name: Judge a share of the cases
        # Exit code 1 is a verdict, and the merge gives that. With GITHUB_ACTIONS unset, the
        # annotations come once, from the merge.
        run: |
          chmod +x "$RUNNER_TEMP/judge"
          env -u GITHUB_ACTIONS "$RUNNER_TEMP/judge" check --shard "$K/$N" --format json > "shard-$K.json" || test $? -eq 1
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
      - run: |
          chmod +x judge
          ./judge merge shard-*.json --html report.html --junit junit.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: reports
          path: |
            report.html
            junit.xml
