# Publishes the site. In the repository's settings, choose Pages > Source > GitHub Actions.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          cache: npm
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cache/resplay
            ~/.cargo/registry
            target
          key: pages-${{ hashFiles('Cargo.lock', 'rust-toolchain.toml', 'scripts/lib/tools.sh') }}
      # The build installs Rust's wasm target and the other tools that it lacks.
      - run: scripts/test size
      - name: Unpack the site, and offer its zip and the JS API beside it
        run: unzip dist/resplay.zip -d _site && cp dist/resplay.zip dist/index.mjs _site
      - uses: actions/upload-pages-artifact@v4
        with:
          path: _site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
