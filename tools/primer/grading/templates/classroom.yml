# Checks the files in work/ on every push, and reports the points to GitHub Classroom.
name: Autograding Tests
on: [push, repository_dispatch]
permissions:
  actions: read
  checks: write
  contents: read
jobs:
  run-autograding-tests:
    runs-on: ubuntu-latest
    if: github.actor != 'github-classroom[bot]'
    timeout-minutes: 60
    env:
      PRIMER_BACKEND: emulator
    steps:
      - uses: actions/checkout@v4
      - name: Build the emulator
        run: python3 primer doctor
$steps
      - name: Report
        uses: classroom-resources/autograding-grading-reporter@v1
        env:
$results
        with:
          runners: "$runners"
