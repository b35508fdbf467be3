# Checks every problem on each push. Copy it to .github/workflows/. In place of OWNER/judge@TAG, put
# the repository that you take judge from, and the tag of a release or a commit.
name: Check problems

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/judge@TAG
        with:
          args: |
            check --html report.html --junit junit.xml
            regen --check
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: reports
          path: |
            report.html
            junit.xml
