# Sourced by the other scripts, which then run from the project's root.
# shellcheck shell=bash
set -euo pipefail
if [[ -n ${NAVGRAPH_SHARED:-} ]]; then NAVGRAPH_SHARED=$(cd "$NAVGRAPH_SHARED" && pwd); fi
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck disable=SC2034
core_count=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)

# Installs those of the named Debian packages that are missing, and asks for root only then.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. These packages are needed: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}

# Configures the preset dev, sanitize or fuzz, which have the tests and benchmarks.
configure() {
    scripts/setup
    install_packages ccache dpkg-dev file git libbenchmark-dev libembree-dev libgmock-dev libgtest-dev \
        librapidcheck-dev librecast-dev libsdl2-dev libsdl2-gfx-dev locales
    [[ $1 == dev ]] || install_packages clang-22 libclang-rt-22-dev llvm-22
    cmake --preset "$1" --log-level=WARNING >/dev/null
}
