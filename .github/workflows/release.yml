name: release

# A version's tag gives a draft release. A run by hand only builds.
on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  archive:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    defaults:
      run: { shell: bash }
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup default stable && rustup update stable --no-self-update
      - run: scripts/release-archive --target "$TARGET"
      - name: Find the sample's fault
        run: |
          status=0
          "target/$TARGET/release/koinlint" check fixtures/sample || status=$?
          [ "$status" = 1 ]
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.target }}
          path: target/dist/*.tar.gz*

  release:
    needs: archive
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { pattern: archive-*, path: target/dist, merge-multiple: true }
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 17 }
      - uses: gradle/actions/setup-gradle@v4
        with: { gradle-version: '9.3.0' }
      - run: scripts/release --no-build && tar -czf target/dist/koinlint-maven.tar.gz -C target/dist maven
      - uses: actions/upload-artifact@v4
        with: { name: maven, path: target/dist/koinlint-maven.tar.gz }
      - if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          grep -qx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
          gh release create "$GITHUB_REF_NAME" --draft --notes-file CHANGELOG.md target/dist/*.tar.gz*
