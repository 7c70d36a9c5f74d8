# Add to .gitlab-ci.yml, and set the CI/CD variable DCU_LINT_URL to where you keep the tarball.
dcu-lint:
  image: buildpack-deps:bookworm-curl
  before_script:
    - curl -fsSL "$DCU_LINT_URL" | tar -xz -C /opt
    - export PATH="/opt/dcu-lint/bin:$PATH"
  script:
    - dcu-lint --format=gitlab --output=gl-code-quality-report.json --fail-on=never .
    - dcu-lint .
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
