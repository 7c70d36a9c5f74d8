# Both hooks run the dcu-lint on the PATH: see docs/ci.md.
- &hook
  id: dcu-lint
  name: dcu-lint
  description: Find bugs in HIP and CUDA kernels and in their launches.
  entry: dcu-lint --subset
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
  entry: dcu-lint --subset --fix
