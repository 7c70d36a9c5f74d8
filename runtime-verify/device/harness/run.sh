#!/bin/sh
# Builds and runs the experiments in this folder. It executes the kernels' code on a GPU, and
# needs only hipcc or nvcc. Afterwards, `dcu-lint verify --import FOLDER` gives the verdicts.
#
#   sh run.sh [--backend hip|cuda] [--arch NAME] [--step build|run] [--only N] [-- LAUNCHER...]
#
# LAUNCHER, such as `srun --gres=dcu:1`, is put before each program that needs the device.
# NAME (gfx928, sm_90) is the architecture to build for; by default, the device is asked.
#
# hipcc and nvcc hand their arguments to a shell, so they get only fixed, relative file names.

BUILD_SECONDS=300
BUILD_KIB=8388608
OUT_OF_TIME=124

refuse() {
  printf 'run.sh: %s\n' "$1" >&2
  exit 2
}

# A scheduler starts a copy of this script from a folder of its own.
find_bundle() {
  submitted=$(scontrol show job "${SLURM_JOB_ID-none}" 2>/dev/null | sed -n 's/^ *Command=\(.*run\.sh\).*/\1/p')
  for folder in "$(dirname -- "$0")" ${submitted:+"$(dirname -- "$submitted")"} .; do
    [ ! -f "$folder/harness/probes.h" ] || { cd -- "$folder" && return; }
  done
  refuse "the bundle is not beside this script; start it in the bundle's folder, as in: cd bundle && sbatch run.sh"
}
find_bundle

backend='' architecture='' step=all only=''
while [ $# -gt 0 ] && [ "$1" != -- ]; do
  [ $# -gt 1 ] || refuse "usage: sh run.sh [--backend hip|cuda] [--arch NAME] [--step build|run] [--only N] [-- LAUNCHER...]"
  case $1=$2 in
    --backend=hip | --backend=cuda) backend=$2 ;;
    --step=build | --step=run) step=$2 ;;
    --arch=*) architecture=$2 ;;
    --only=*) only=$2 ;;
    *) refuse "cannot use '$1 $2'" ;;
  esac
  shift 2
done
[ $# -eq 0 ] || shift

# find_program NAME PREFIX...
find_program() {
  name=$1
  shift
  command -v "$name" && return
  for prefix; do
    if [ -n "$prefix" ] && [ -x "$prefix/bin/$name" ]; then
      printf '%s\n' "$prefix/bin/$name"
      return
    fi
  done
  return 1
}

find_rocm() { find_program "$1" "${ROCM_PATH-}" /opt/dtk /opt/rocm; }
find_cuda() { find_program "$1" "${CUDA_PATH-}" "${CUDA_HOME-}" /usr/local/cuda; }

if [ -z "$backend" ]; then
  backend=hip
  if find_cuda nvcc >/dev/null && { [ -e /dev/nvidiactl ] || ! find_rocm hipcc >/dev/null; }; then
    backend=cuda
  fi
fi

# The device's own architecture, asked where the device is.
detect_architecture() {
  if [ "$backend" = hip ]; then
    tool=$(find_rocm rocminfo) || return
    "$@" "$tool" | sed -n 's/^ *Name: *\(gfx[0-9a-f]*\) *$/\1/p'
  else
    tool=$(find_cuda nvidia-smi) || return
    "$@" "$tool" --query-gpu=compute_cap --format=csv,noheader |
      sed -n 's/^\([0-9]*\)\.\([0-9]\)$/sm_\1\2/p'
  fi
}

limited() (
  # shellcheck disable=SC3045 # Every sh in use has these, and one that lacks them goes on.
  { ulimit -t "$BUILD_SECONDS" && ulimit -v "$BUILD_KIB"; } 2>/dev/null
  # What a compiler that is stopped leaves behind then goes with the bundle.
  export TMPDIR=.
  if command -v timeout >/dev/null; then
    exec timeout "$BUILD_SECONDS" "$@"
  fi
  exec "$@"
)

# compile PROGRAM FLAG...
compile() {
  program=$1
  shift
  while IFS= read -r flag; do
    case $flag in
      --offload-arch=* | -arch=*) [ -n "$architecture" ] || set -- "$@" "$flag" ;;
      *) set -- "$@" "$flag" ;;
    esac
  done <"$backend.flags"
  case $backend in
    hip) set -- ${architecture:+"--offload-arch=$architecture"} "$@" ;;
    cuda) set -- ${architecture:+"-arch=$architecture"} --expt-relaxed-constexpr --expt-extended-lambda "$@" ;;
  esac
  source=../harness/main.cu
  [ -f kernel.h ] || source=../harness/answer.cu
  limited "$compiler" -w -I. "$@" "$source" -o "$program" >>build.log 2>&1 </dev/null
}

begin_results() {
  rm -f cleared.bin buffers.bin run.log output.txt
  { cat stamp && echo "backend=$backend"; } >result.txt
}

build() {
  rm -f guarded timed build.log
  begin_results
  if [ -z "$compiler" ]; then
    echo "error=$missing" >>result.txt
    return 1
  fi
  echo "$architecture" >architecture
  compile guarded && { [ ! -f needs-timing ] || compile timed -DDCU_TIMED=1; } && return
  echo "build_status=$?" >>result.txt
  rm -f guarded
  return 1
}

# execute PROGRAM LAUNCHER...
execute() {
  program=$1
  shift
  "$@" "./$program" >output.txt 2>>run.log </dev/null && return
  status=$?
  echo "exit_status=$status" >>result.txt
  [ "$status" -ne "$OUT_OF_TIME" ] || echo "out_of_time=1" >>result.txt
  return 1
}

run() {
  [ -x guarded ] || return
  begin_results
  execute guarded "$@" && { [ ! -f cleared.bin ] || execute timed "$@"; }
}

if [ "$step" != run ]; then
  if [ "$backend" = hip ]; then
    compiler=$(find_rocm hipcc)
    missing='hipcc is not on PATH, or under ROCM_PATH, /opt/dtk or /opt/rocm'
  else
    compiler=$(find_cuda nvcc)
    missing='nvcc is not on PATH, or under CUDA_PATH, CUDA_HOME or /usr/local/cuda'
  fi
  architecture=${architecture:-$(detect_architecture "$@" 2>/dev/null </dev/null | head -n 1)}
  case $architecture in *[!A-Za-z0-9_:+-]*) refuse "'$architecture' is no architecture" ;; esac
fi

failures=0 folder=''
for stamp in ${only:+"$only/stamp"} [0-9]*/stamp; do
  if [ ! -f "$stamp" ]; then
    [ -z "$only" ] || refuse "there is no experiment '$only'"
    continue
  fi
  folder=${stamp%/stamp}
  if (cd -- "$folder" && { [ "$step" = run ] || build; } && { [ "$step" = build ] || run "$@"; }); then
    printf '%s: done\n' "$folder"
  else
    printf '%s: failed; see the .txt and .log files there\n' "$folder"
    failures=1
  fi
  [ -z "$only" ] || break
done
[ -n "$folder" ] || echo 'run.sh: the bundle holds no experiment' >&2
exit "$failures"
