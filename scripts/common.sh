# shellcheck shell=bash
# Sourced by the scripts: the packages that each job needs, and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Debian 12's names.
declare -A package_groups=(
    [build]="gcc libc6-dev binutils make cmake ninja-build pkg-config zlib1g-dev libisal-dev
             libarchive-dev libzip-dev libxxhash-dev libunistring-dev libjansson-dev libpng-dev
             libyaml-dev libxml2-dev"
    [test]="g++ libgtest-dev python3 zip zstd"
    [bench]="python3 python3-opencv libdeflate-dev pigz"
    [ci]="clang libomp-dev libclang-rt-dev llvm clang-format clang-tidy shellcheck mypy git flake8 eslint
          gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user chromium chromium-driver
          firefox-esr openmpi-bin parallel default-jdk-headless rustc dpkg-dev file groff libdeflate-dev"
)

# Usage: install_packages GROUP...
# Where it cannot install them it says which are needed, and the build finds out the rest.
install_packages() {
    local group package wanted=() missing=() as_root=()
    for group; do
        read -r -d '' -a wanted <<<"${package_groups[$group]}" || true
        for package in "${wanted[@]}"; do
            [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
                missing+=("$package")
        done
    done
    ((${#missing[@]})) || return 0
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian. Make sure that you have the equivalents of: ${missing[*]}"
        return 0
    fi
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing: ${missing[*]}"
    if ! "${as_root[@]}" apt-get update -qq ||
        ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null; then
        echo "Could not install them. As root, run: apt-get install ${missing[*]}" >&2
    fi
}

# Usage: build DIRECTORY [CMAKE_OPTION...]
# DIRECTORY lies in the checkout. The build's output is shown only if it fails.
build() {
    local directory=$root/$1 generator=()
    shift
    if [[ ! -f $directory/CMakeCache.txt ]] && command -v ninja >/dev/null; then
        generator=(-G Ninja)
    fi
    echo "Building in $directory"
    mkdir -p "$directory"
    if ! { cmake -S "$root" -B "$directory" "${generator[@]}" "$@" &&
        cmake --build "$directory" -j "$(nproc)"; } >"$directory/build.log" 2>&1; then
        tail -n 60 "$directory/build.log" >&2
        return 1
    fi
}

# Usage: run_tests DIRECTORY [CTEST_OPTION...]
run_tests() {
    local directory=$root/$1
    shift
    ctest --test-dir "$directory" -j "$(nproc)" --output-on-failure --no-tests=error "$@"
}
