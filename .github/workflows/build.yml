name: Test and bundle

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, bundle: deb }
          - { os: macos-latest, bundle: dmg }
          - { os: windows-latest, bundle: nsis }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep the line endings of the repository
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - uses: dtolnay/rust-toolchain@master
        with:
          toolchain: "1.95"
          components: rustfmt, clippy
      - uses: Swatinem/rust-cache@v2
      - name: Let the sandbox make user namespaces
        if: runner.os == 'Linux'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: scripts/test
      - if: runner.os == 'Linux'
        run: scripts/package
      - if: runner.os != 'Linux'
        run: npx --yes @tauri-apps/cli@2 build --bundles ${{ matrix.bundle }}
      - uses: actions/upload-artifact@v4
        with:
          name: bobbin-${{ matrix.bundle }}
          if-no-files-found: error
          path: |
            target/package/*.deb
            target/release/bundle/dmg/*.dmg
            target/release/bundle/nsis/*.exe
