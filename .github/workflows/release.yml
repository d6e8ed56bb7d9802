name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  ci:
    uses: ./.github/workflows/ci.yml
  release:
    needs: ci
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: make package
      - name: Check that the tag is this version
        run: test "v$(bin/loopllm --version | sed 's/.* //')" = "$GITHUB_REF_NAME"
      - name: Draft the release, with the changelog's newest section
        env:
          GH_TOKEN: ${{ github.token }}
        run: awk '/^## /{n++; next} n==1' CHANGELOG.md | gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --title "$GITHUB_REF_NAME" --notes-file -
