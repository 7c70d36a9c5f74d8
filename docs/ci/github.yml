# Copy to .github/workflows/dcu-lint.yml, and set the repository variable DCU_LINT_URL to where
# you keep the tarball.
name: dcu-lint
on: [push, pull_request]
permissions:
  contents: read
  # For the upload of SARIF; it needs `actions` in a private repository.
  actions: read
  security-events: write
jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Install dcu-lint
        env:
          DCU_LINT_URL: ${{ vars.DCU_LINT_URL }}
        run: |
          curl -fsSL "$DCU_LINT_URL" | tar -xz -C "$RUNNER_TEMP"
          echo "$RUNNER_TEMP/dcu-lint/bin" >> "$GITHUB_PATH"
      - name: Annotate the changes
        run: dcu-lint --format=github .
      # Leave the last two steps out if the repository has no code scanning.
      - name: Write SARIF
        if: ${{ !cancelled() }}
        run: dcu-lint --format=sarif --output=dcu-lint.sarif --fail-on=never .
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() }}
        with:
          sarif_file: dcu-lint.sarif
