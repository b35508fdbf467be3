# Gives a pupil feedback on each push. Copy it to .github/workflows/ in the assignment's starter
# repository. In place of OWNER/judge@TAG, put the repository that you take judge from, and a tag.
#
# The problems.toml and the cases lie in `problems/` of the same repository, so the pupil can read
# and change them. Put only public cases there, and give the real marks on your own machine.
name: Feedback

on: push

permissions:
  contents: read

jobs:
  grade:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - name: Set the problems apart from the work
        run: mv problems "$RUNNER_TEMP/problems"
      - uses: OWNER/judge@TAG
        with:
          args: -C "$RUNNER_TEMP/problems" grade "$GITHUB_WORKSPACE" --person "$GITHUB_ACTOR" --reveal all
