# A tag such as v0.2.0 becomes a release of this repository, with the wheel and the tarball.
name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: scripts/package
      - name: Try the wheel outside the checkout
        run: |
          python3 -m venv "$RUNNER_TEMP/fresh"
          "$RUNNER_TEMP/fresh/bin/pip" install target/dist/*.whl
          cp testcases/walls/submissions/WA/last_group_dedup.rs "$RUNNER_TEMP"
          cd "$RUNNER_TEMP"
          fresh/bin/judge stress last_group_dedup.rs -p walls --first | grep "wrong answer"
      - run: gh release create "$GITHUB_REF_NAME" target/dist/* --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
