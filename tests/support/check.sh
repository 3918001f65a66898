# Sourced by the tests of the example programs, whose first argument is the folder of built programs.
# It puts those on PATH, sets $root and $data, and moves to an empty folder. The first failed check ends the test.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
data=$root/tests/data
PATH=$(cd "$1" && pwd):$PATH
scratch=$(mktemp -d)
trap 'stop_terminal; jobs -p | xargs -r kill 2>/dev/null || true; rm -rf "$scratch"' EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
cd "$scratch"
unset DISPLAY WAYLAND_DISPLAY NO_COLOR

fail() {
    echo "failed at line ${BASH_LINENO[-2]}: $*" >&2
    exit 1
}

# needs COMMAND...: skips the test where a tool is not installed, except in CI, where that is a failure.
needs() {
    local tool
    for tool; do
        command -v "$tool" >/dev/null && continue
        [ -z "${CI:-}" ] || fail "$tool is not installed"
        echo "skipped: $tool is not installed"
        exit 77
    done
}

# prints TEXT COMMAND...: the command succeeds, and TEXT is in its output. Both leave files named out and err.
prints() {
    "${@:2}" >out 2>err || fail "${*:2} exited with $?: $(cat err)"
    [[ $(cat out) == *"$1"* ]] || fail "${*:2} did not print '$1', but: $(head -c 2000 out)"
}

# refuses TEXT COMMAND...: the command exits non-zero without a crash, and TEXT is in its message.
refuses() {
    local status=0
    "${@:2}" >out 2>err || status=$?
    ((status > 0 && status < 124)) || fail "${*:2} exited with $status: $(cat err)"
    [[ $(cat err) == *"$1"* ]] || fail "${*:2} did not say '$1', but: $(head -c 2000 err)"
}

# await COMMAND...: waits up to a minute for the command to succeed.
await() {
    local end=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < end)) || fail "gave up waiting for: $*"
        sleep 0.05
    done
}

# A real terminal: start_terminal 'COMMAND', then `terminal send-keys ...`, `screen` and `await_screen TEXT`.
terminal() { tmux -u -f /dev/null -S "$scratch/tmux" "$@"; }
start_terminal() {
    terminal kill-session 2>/dev/null && sleep 0.2
    terminal new-session -d -x 100 -y 40 "bash -c $(printf %q "trap : INT; $1; echo \"exit status \$?\"; sleep 300")"
}
stop_terminal() { [ ! -S "$scratch/tmux" ] || terminal kill-server 2>/dev/null || true; }
screen() { terminal capture-pane -p -J; }
await_screen() {
    local try
    for ((try = 0; try < 400; try++)); do
        [[ $(screen) == *"$1"* ]] && return
        sleep 0.05
    done
    fail "the terminal never showed '$1', but: $(screen)"
}
