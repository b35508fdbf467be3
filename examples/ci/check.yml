# Checks every problem on each push. Copy it to .github/workflows/, and set the repository variable
# JUDGE_URL to the git URL that you install judge from.
name: Check problems

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        id: installed
        with:
          path: ~/.cargo/bin/judge
          # Raise the number to install a newer judge.
          key: judge-1-${{ runner.arch }}-${{ vars.JUDGE_URL }}
      - name: Install judge
        if: steps.installed.outputs.cache-hit != 'true'
        run: cargo install --locked --git "${JUDGE_URL:?set the repository variable JUDGE_URL}" judge
        env:
          JUDGE_URL: ${{ vars.JUDGE_URL }}
      - run: judge check --html report.html --junit junit.xml
      - run: judge regen --check
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: reports
          path: |
            report.html
            junit.xml
