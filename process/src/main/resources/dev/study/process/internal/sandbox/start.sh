# shellcheck shell=sh
# The first process inside the sandbox. When it ends, the kernel ends every other one.
# Descriptor 9 tells Study how the start went. It is closed before the program runs, so the program has no say in that.
runnable() { [ -f "$1" ] && [ -x "$1" ]; }

found() {
    case $1 in */*) runnable "$1"; return ;; esac
    set -- "$1" "$PATH:"
    while [ -n "$2" ]; do
        runnable "${2%%:*}/$1" && return
        set -- "$1" "${2#*:}"
    done
    return 1
}

if ! found "$1"; then
    echo missing >&9
    exit 127
fi
shift
# If the machine runs out of memory, the kernel kills these first.
{ echo 1000 >/proc/self/oom_score_adj; } 2>/dev/null
echo started >&9 || exit
# The shell's own words, such as "Killed", stay out of the program's standard error.
exec 9>&2 8<&- 2>/dev/null
(exec "$@" 2>&9 9>&-)
exit
