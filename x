#!/usr/bin/env bash
# Sets up a Debian or Ubuntu machine for rhipcc, and builds, tests or times it.
set -euo pipefail
cd "$(dirname "$0")"

usage() {
  cat <<'USAGE'
Usage: ./x COMMAND
  setup            install what the build needs: LLVM 22, libclc, AMD's math bitcode and, if absent, Rust
  run              set up, build target/release/rhipcc and compile examples/saxpy.hip
  test [ARGS]      set up, install the test tools and run the tests
  lint             check formatting, clippy's lints and the shell scripts
  package          build a tarball and a Python wheel in target/packages
  fuzz PART        look for crashes and hangs; `./x fuzz --help` lists the arguments
  bench [ARGS]     time rhipcc beside clang; `./x bench --help` lists the arguments
  agree ARGS       compare kernels with clang's; `./x agree --help` lists the arguments
  bench-runner     time the CPU runner beside the same loops in C
  bench-rtc        time the run-time library beside hipRTC, NVRTC and comgr; it takes `--help` too
  bench-triton     time compiles of Triton IR; it takes `--help` too
  bench-editor     time the language server beside clangd; it takes `--help` too
  bench-growth     time each command on two sizes of input; it takes `--help` too
  plot TIMES       draw docs/speed.svg from the times that benchmarks saved with --record
USAGE
}

# crates/driver/build.rs looks in the same folder.
device_libs=${RHIPCC_DEVICE_LIBS:-$HOME/.local/share/rhipcc/rocm-device-libs-6.4.3}
device_libs_url=https://conda.anaconda.org/conda-forge/linux-64/rocm-device-libs-6.4.3-hc43e286_0.conda
device_libs_sha256=40ffc06c3bd954d703d98287ef7c9d412684b5cbf6466d012accbed6d9cff1af

PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

install_packages() {
  local package missing=()
  for package; do installed "$package" || missing+=("$package"); done
  ((${#missing[@]})) || return 0
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
}

# Releases that do not carry LLVM 22 get it from the LLVM project's own repository.
offer_llvm() {
  installed llvm-22-dev && return
  as_root apt-get update -qq
  [[ -z $(apt-cache madison llvm-22-dev) ]] || return 0
  local codename suite key=/etc/apt/keyrings/apt.llvm.org.asc
  # shellcheck source=/dev/null
  codename=$(. /etc/os-release && echo "${UBUNTU_CODENAME:-$VERSION_CODENAME}")
  suite="https://apt.llvm.org/$codename/ llvm-toolchain-$codename-22"
  echo "Adding $suite to apt's sources"
  as_root curl -fsSL --create-dirs https://apt.llvm.org/llvm-snapshot.gpg.key -o "$key"
  as_root chmod a+rX "$key" "${key%/*}"
  echo "deb [signed-by=$key] $suite main" | as_root tee /etc/apt/sources.list.d/llvm-22.list >/dev/null
}

install_device_libs() (
  [[ -f $device_libs/LICENSE.TXT ]] && return
  mkdir -p "$device_libs"
  scratch=$(mktemp -d "$device_libs/download.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
  curl -fsSL --retry 3 "$device_libs_url" -o "$scratch/package.zip"
  echo "$device_libs_sha256  $scratch/package.zip" | sha256sum --check --quiet
  unzip -p "$scratch/package.zip" 'pkg-*' | tar --zstd --no-same-owner -x -C "$scratch"
  # rhipcc embeds two of these; clang needs the others in the tests. The licence goes last, and marks the folder whole.
  mv "$scratch"/lib/amdgcn/bitcode/*.bc "$scratch/share/doc/ROCm-Device-Libs/LICENSE.TXT" "$device_libs"
)

setup() {
  install_packages ca-certificates curl g++ libzstd-dev unzip zlib1g-dev zstd
  offer_llvm
  install_packages llvm-22-dev libclc-22
  install_device_libs
  command -v cargo >/dev/null || curl -fsSL https://sh.rustup.rs | sh -s -- -y
}

setup_tests() {
  setup
  install_packages ccache clang-22 cmake csmith lld-22 llvm-22-tools neovim ninja-build
}

command=${1:-}
shift || true
case $command in
  setup) setup ;;
  run)
    setup
    mkdir -p target
    cargo run --locked --release -- -fcuda-is-device --offload-arch=gfx942 examples/saxpy.hip -o target/saxpy.hsaco
    echo "Compiled examples/saxpy.hip to target/saxpy.hsaco"
    ;;
  test)
    setup_tests
    cargo test --locked "$@"
    ;;
  lint)
    setup
    install_packages shellcheck
    cargo fmt --all --check
    cargo clippy --locked --all-targets -- -D warnings
    shellcheck x packaging/build .ci/run .ci/seeds
    ;;
  package)
    setup
    install_packages python3-wheel
    cargo build --locked --release
    packaging/build "${CARGO_TARGET_DIR:-target}/release" target/packages
    ;;
  fuzz)
    setup
    cargo bench --locked --package rhipcc --bench fuzz -- "$@"
    ;;
  bench)
    setup_tests
    cargo bench --locked --package rhipcc --bench compile_time -- "$@"
    ;;
  agree)
    setup_tests
    cargo bench --locked --package rhipcc --bench agreement -- "$@"
    ;;
  bench-runner)
    setup_tests
    cargo bench --locked --package rhipcc --bench runner
    ;;
  bench-rtc)
    setup
    cargo bench --locked --package rhipcc --bench rtc -- "$@"
    ;;
  bench-triton)
    setup
    cargo bench --locked --package rhipcc --bench triton -- "$@"
    ;;
  bench-editor)
    setup_tests
    install_packages clangd-22
    cargo bench --locked --package rhipcc --bench editor -- "$@"
    ;;
  bench-growth)
    setup
    cargo bench --locked --package rhipcc --bench growth -- "$@"
    ;;
  plot)
    setup
    cargo bench --locked --package rhipcc --bench plot -- "$@"
    ;;
  -h | --help) usage ;;
  *)
    usage >&2
    exit 2
    ;;
esac
