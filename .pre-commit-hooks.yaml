# Both hooks run the dcu-lint on the PATH, or say how to get it: see docs/ci.md.
- &hook
  id: dcu-lint
  name: dcu-lint
  description: Find bugs in HIP and CUDA kernels and in their launches.
  entry: >-
    sh -c 'command -v dcu-lint >/dev/null && exec dcu-lint --subset "$@"; echo "$0"; exit 2'
    "dcu-lint is not on the PATH: run ./dev package in a clone of its repository,
    then pip install build/dcu_lint-*.whl (see its docs/install.md)"
  language: system
  files: (?i)\.(hip|hiph|cu|cuh|c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inl|inc|ipp|tpp|tcc|def)$|(^|/)(Makefile|CMakeLists\.txt|\.dcu-lint\.ya?ml)$
  # A search of a folder skips hidden files too.
  exclude: (^|/)\.(?!dcu-lint\.ya?ml$)
  # One run joins launches to kernels across the files, and is parallel itself.
  require_serial: true
- <<: *hook
  id: dcu-lint-fix
  name: dcu-lint --fix
  description: Apply dcu-lint's safe fixes, and report what is left.
  entry: >-
    sh -c 'command -v dcu-lint >/dev/null && exec dcu-lint --subset --fix "$@"; echo "$0"; exit 2'
    "dcu-lint is not on the PATH: run ./dev package in a clone of its repository,
    then pip install build/dcu_lint-*.whl (see its docs/install.md)"
