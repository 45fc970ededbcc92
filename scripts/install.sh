# shellcheck shell=bash
# How ./dev installs what it lacks.

install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt here. If the next step fails, install your system's equivalents of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_micromamba() {
    command -v micromamba >/dev/null && return
    echo "This takes packages from conda-forge, so install micromamba first" >&2
    exit 1
}

install_python_packages() {
    install_packages python3-dev python3-venv
    cmp -s scripts/requirements.txt .venv/requirements.txt && return
    python3 -m venv --clear .venv
    .venv/bin/pip install --quiet --requirement scripts/requirements.txt
    cp scripts/requirements.txt .venv/requirements.txt
}
