name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  test:
    uses: ./.github/workflows/test.yaml
  kind:
    uses: ./.github/workflows/kind.yaml
  publish:
    needs: [test, kind]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write
      packages: write
      # Sigstore signs with the workflow's identity, so there is no key to keep.
      id-token: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - uses: azure/setup-helm@v5
      - uses: sigstore/cosign-installer@v4.1.2
      # Jib, Helm and cosign all read Docker's login.
      - uses: docker/login-action@v4
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - run: release/publish "$GITHUB_REPOSITORY" "$GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
