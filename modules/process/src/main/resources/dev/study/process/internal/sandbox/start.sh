# shellcheck shell=sh
# The first process inside the sandbox. When it ends, the kernel ends every other one.
# Descriptor 9 tells Study how the start went. It is closed before the program runs, so the program has no say in that.
# Usage: DATA_KIB PROCESSES FILE_BLOCKS LISTENERS PROGRAM COMMAND...

# Setting a limit fails only when a lower one is in force. Shells differ in their letter for processes.
# shellcheck disable=SC3045
{
    ulimit -c 0
    ulimit -d "$1"
    ulimit -u "$2" || ulimit -p "$2"
    ulimit -f "$3"
} 2>/dev/null

listening() {
    while read -r protocol _ count _; do
        [ "$protocol" = TCP: ] && [ "$count" -ge "$1" ] && return
    done </proc/net/sockstat
    return 1
}

await() {
    tries=0
    until listening "$1"; do
        tries=$((tries + 1))
        if [ "$tries" -gt 2000 ]; then
            echo "socat could not relay a port" >&2
            return 1
        fi
        /bin/sleep 0.004
    done
}

# A subshell keeps these names from the program's variables.
[ "$4" = 0 ] || (await "$4") || exit
shift 4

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
