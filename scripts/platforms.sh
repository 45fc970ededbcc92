# shellcheck shell=bash
# The parts of ./dev test that build for another system, or for Java. tests/platform/test_platforms.py runs what they build.

# A cross compiler must not see /usr/include, so the few header-only libraries get a folder of their own.
gather_headers() {
    install_packages g++ cmake ninja-build libfmt-dev libcli11-dev nlohmann-json3-dev libprotozero-dev opencl-c-headers
    mkdir -p build-headers
    local name folder
    for name in CL CLI fmt nlohmann protozero; do
        rm -f build-headers/$name
        for folder in /usr {/usr/local,/opt/homebrew}{,/opt/opencl-headers} ${CONDA_PREFIX:-}; do
            [[ ! -d $folder/include/$name || -e build-headers/$name ]] || ln -s "$folder/include/$name" build-headers/
        done
        [[ -e build-headers/$name ]] || echo "The headers $name/ are not installed; docs/platforms.md says what needs them" >&2
    done
    [[ -e build-headers/CL && -e build-headers/fmt ]]
}

test_platform() {
    gather_headers
    install_python_packages
    cmake --preset "$1" --log-level=WARNING >/dev/null
    cmake --build --preset "$1" --target all known_pixels --parallel "$(getconf _NPROCESSORS_ONLN)"
    .venv/bin/python -m pytest -q --noconftest -m apart tests/platform/test_platforms.py -k "$1" "${@:2}"
}

# Unpacks PoCL for another architecture, with all that it needs. apt gets a state of its own for that.
unpack_pocl() {
    local architecture=$1 root=$PWD/build-$2/sysroot package link
    [[ ! -e $root/complete ]] || return 0
    mkdir -p "$root"/apt/{lists,archives}/partial
    touch "$root/apt/status"
    local apt=(apt-get -qq -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
        -o "Dir::State::Lists=$root/apt/lists" -o "Dir::State::status=$root/apt/status" -o "Dir::Cache=$root/apt"
        -o Debug::NoLocking=1 -o "APT::Sandbox::User=$(id -un)" -o 'APT::Update::Post-Invoke-Success=')
    "${apt[@]}" update
    "${apt[@]}" install -y --download-only --no-install-recommends pocl-opencl-icd ocl-icd-libopencl1
    for package in "$root"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$root"; done
    while read -r link; do ln -sfn "$root$(readlink "$link")" "$link"; done < <(find "$root" -type l -lname '/*' ! -lname "$root/*")
    rm -r "$root/apt"
    touch "$root/complete"
}

test_arm64() {
    install_packages g++-aarch64-linux-gnu qemu-user default-jdk-headless
    unpack_pocl arm64 arm64
    test_platform arm64 "$@"
}

test_arm32() {
    install_packages g++-arm-linux-gnueabihf qemu-user
    unpack_pocl armhf arm32
    test_platform arm32 "$@"
}

test_windows() {
    install_packages g++-mingw-w64-x86-64-posix wine wine64 ocl-icd-libopencl1 pocl-opencl-icd
    test_platform windows "$@"
}

# Zig brings a compiler, and the headers and stubs of macOS. Nothing here can run the result.
test_macos() {
    install_python_packages
    .venv/bin/pip install --quiet ziglang==0.15.2
    test_platform macos "$@"
}

# No registry has the NDK. Without one, what differs on Android is compiled against Android's own jni.h.
test_android() {
    install_packages g++-aarch64-linux-gnu android-libnativehelper-dev
    gather_headers
    if [[ -n ${ANDROID_NDK_HOME:-} ]]; then
        cmake --preset android --log-level=WARNING >/dev/null
        cmake --build --preset android
    else
        build_for_tests
        aarch64-linux-gnu-g++ -std=c++20 -fsyntax-only -Wall -Wextra -Werror -D__ANDROID__ -DFMT_HEADER_ONLY \
            -I{include,src,build/generated/include} -isystem build-headers -isystem /usr/include/android/nativehelper \
            java/native/*.cpp src/interop/*.cpp src/backend/opencl/conventions.cpp
    fi
}

test_libcxx() {
    install_packages clang-19 libc++-19-dev libc++abi-19-dev libpng-dev libjpeg-dev ocl-icd-libopencl1 pocl-opencl-icd
    test_platform libcxx "$@"
}

test_bare() {
    install_packages ocl-icd-libopencl1 pocl-opencl-icd
    test_platform bare "$@"
}

test_java() {
    install_packages default-jdk-headless junit4
    build_for_tests java
    run_pytest -m apart tests/platform/test_platforms.py -k java "$@"
}
