# shellcheck shell=bash
# The parts of ./dev test.

run_pytest() {
    .venv/bin/python -m pytest -q --numprocesses=logical --dist=worksteal "$@"
}

# Python is not built with a sanitizer, so the sanitizer must be loaded first. It never frees its own objects,
# so leaks are left to the tests that count them. Oclgrind checks kernels, which no sanitizer sees.
test_sanitized() {
    local name=$1
    shift
    export ASAN_OPTIONS=malloc_context_size=0:quarantine_size_mb=16:detect_leaks=0:handle_segv=0:use_sigaltstack=0
    export TSAN_OPTIONS="halt_on_error=1:handle_segv=0:suppressions=$PWD/tests/support/tsan.supp"
    # TSan cannot follow the thread pools of OpenCV and of NumPy's BLAS, and reports races in them.
    export OPENCV_FOR_THREADS_NUM=1 OPENBLAS_NUM_THREADS=1
    build_for_tests "$name"
    export CXXFLAGS=-fsanitize=address,undefined
    local marks="not apart"
    # A parity test starts no thread that the other tests do not.
    [[ $name == asan ]] || CXXFLAGS=-fsanitize=thread marks+=" and not parity"
    CLOOM_TEST_BUILD=$PWD/build-$name LD_PRELOAD="$(g++ -print-file-name="lib$name.so") libstdc++.so.6" \
        run_pytest -o pythonpath="build-$name/python tests/support" -m "$marks" -k "not oclgrind" "$@"
}

# The tests, with this driver alone.
test_driver() {
    local name=$1 library=$2
    shift 2
    mkdir -p "build/$name-vendors"
    echo "$library" >"build/$name-vendors/$name.icd"
    export OCL_ICD_VENDORS=$PWD/build/$name-vendors/
    build/bin/cloom devices
    run_pytest "$@"
}

test_rusticl() {
    install_packages mesa-opencl-icd
    build_for_tests
    RUSTICL_ENABLE=llvmpipe test_driver rusticl libRusticlOpenCL.so.1 -m parity "$@"
}

# The driver needs newer libraries for C++ and for threads than Debian's, and brings them.
test_conda_driver() {
    local name=$1 package=$2 runtime=$PWD/build-$1
    local library=$runtime/lib/$3
    shift 3
    if [[ ! -e $library ]]; then
        need_micromamba
        micromamba create --yes --quiet --prefix "$runtime" --channel conda-forge "$package"
    fi
    build_for_tests
    LD_PRELOAD=$(find "$runtime/lib" -maxdepth 1 \( -name libstdc++.so.6 -o -name libtbb.so.12 \) -printf '%p ') \
        test_driver "$name" "$library" "$@"
}

test_intel() {
    test_conda_driver intel intel-opencl-rt intel-ocl-cpu/libintelocl.so "$@"
}

test_pocl() {
    test_conda_driver pocl pocl-cpu libpocl.so "$@"
}

# PyTorch is needed only to export the models, so it gets an environment of its own.
export_models() {
    local tools=build-networks/venv
    [[ -e $tools/done ]] || { python3 -m venv $tools && $tools/bin/pip install -q -r scripts/export-requirements.txt && touch $tools/done; }
    $tools/bin/python scripts/export_models.py build-networks/models "$@"
}

test_networks() {
    build_for_tests
    [[ -n ${CLOOM_TEST_MODELS:-} ]] || export_models
    run_pytest -m apart tests/nn/test_large_models.py "$@"
}

test_packages() {
    install_packages git man-db
    build_for_tests
    deb
    wheel
    # Two of them build all of cloom, each on all cores.
    run_pytest --numprocesses=0 -m apart tests/platform/test_packages.py "$@"
}

test_tutorial() {
    build_for_tests
    run_pytest -m apart tests/manual/test_lessons.py "$@"
}

# All the parts take hours, so a second run on the same commit leaves out those that have passed. The
# shortest come first.
test_all() {
    local part failed=() passed=
    if (($# == 0)) && [[ -z $(git status --porcelain) ]]; then passed=build/passed-$(git rev-parse 'HEAD^{tree}'); fi
    for part in android arm64 java arm32 bare tutorial networks windows libcxx macos packages pocl asan intel rusticl tsan wide; do
        if [[ $passed ]] && grep -qsx $part "$passed"; then continue; fi
        if ! ./dev test $part "$@"; then
            failed+=("$part")
        elif [[ $passed ]]; then
            echo $part >>"$passed"
        fi
    done
    ((${#failed[@]} > 0)) || return 0
    echo "These parts failed: ${failed[*]}" >&2
    return 1
}

run_tests() {
    case ${1:-} in
    all) test_all "${@:2}" ;;
    wide) CLOOM_TEST_ALL=1 run_tests "${@:2}" ;;
    asan | tsan) test_sanitized "$@" ;;
    rusticl | intel | pocl | networks | packages | tutorial | java | arm64 | arm32 | windows | macos | android | libcxx | bare) "test_$1" "${@:2}" ;;
    *)
        build_for_tests
        run_pytest "$@"
        ;;
    esac
}
