# Copy this to .github/workflows/ in a repository that has a study.yaml with gates, and commit a recording:
#   study run study.yaml --out recording
#   echo 'recording/** -text' >> .gitattributes
# If a gate already names baseline/ARM, docs/ci.md says how to make the first recording.
# Host Study's archive (docs/install.md), and set the repository variables STUDY_URL and STUDY_SHA256 to match.
name: study

on:
  pull_request:
  schedule:
    - cron: "0 6 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  study:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"

      - name: Install Study
        working-directory: ${{ runner.temp }}
        env:
          STUDY_URL: ${{ vars.STUDY_URL }}
          STUDY_SHA256: ${{ vars.STUDY_SHA256 }}
        run: |
          curl -fsSL "$STUDY_URL" -o study.tar.gz
          echo "$STUDY_SHA256  study.tar.gz" | sha256sum --check
          mkdir study
          tar -xzf study.tar.gz -C study --strip-components 1
          echo "$PWD/study/bin" >> "$GITHUB_PATH"

      # A gate that fails or is undecided gives an exit code other than 0.
      # A pull request from a fork gets no key, so it replays offline and fails if a request changed.
      - name: Replay, and send only the requests that changed
        if: github.event_name == 'pull_request'
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          OFFLINE: ${{ secrets.OPENAI_API_KEY == '' }}
        run: >-
          study run study.yaml --replay recording --offline "$OFFLINE" --baseline recording
          --out result --format markdown >> "$GITHUB_STEP_SUMMARY"

      - name: Run live
        if: github.event_name != 'pull_request'
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: study run study.yaml --baseline recording --out result --format markdown >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: result
          path: result
          # The seal covers every file.
          include-hidden-files: true
