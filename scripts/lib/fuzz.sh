# shellcheck shell=bash

# run_fuzzers BUILD_FOLDER CORPUS_FOLDER LIBFUZZER_FLAG... runs each target of tests/fuzz in turn.
# An input that fails is kept in BUILD_FOLDER/tests/fuzz.
run_fuzzers() {
    local folder=$1/tests/fuzz corpus status=0
    quietly ninja -C "$1" -j "$(nproc)" fuzzers || return
    "$VENV/bin/python" "$ROOT/tests/fuzz/seeds.py" "$2" || return
    # A small quarantine spares the fresh pages that otherwise take most of the time.
    local -x ASAN_OPTIONS=quarantine_size_mb=8:malloc_context_size=4 G_SLICE=always-malloc
    for corpus in "$2"/*; do
        quietly "$folder/fuzz-${corpus##*/}" -max_len=4096 -timeout=60 -verbosity=0 \
            -artifact_prefix="$folder/" "${@:3}" "$corpus" || status=1
    done
    return "$status"
}
