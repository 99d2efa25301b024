# Reads "+PID" and "-PID" lines until Study's end of the pipe closes, which it does however Study ends.
# "(" and ")" enclose the start of a child, whose id is not known until then.
# Then it kills the children that are still listed, with all they started, runs the *.at-exit scripts
# in the scratch folder $1, and removes it.
trap '' HUP INT QUIT TERM
root=$1
children=' '
starting=0
while read -r line; do
    pid=${line#?}
    case $line in
        '(') starting=$((starting + 1)) ;;
        ')') starting=$((starting - 1)) ;;
        +*) children="$children$pid " ;;
        -*) case $children in *" $pid "*) children="${children%% "$pid" *} ${children#* "$pid" }" ;; esac ;;
    esac
done

# Sets state, session and started for the process whose /proc folder is $1.
look() {
    read -r line <"$1/stat" || return
    set -- ${line##*) }
    state=$1 session=$4 started=${20}
}

for pid in $children; do
    kill -s KILL -- "-$pid" || kill -s KILL "$pid"
done

# What left its process group still has a child's session, or a HOME or TMPDIR in the scratch folder.
sweep() {
    look "/proc/$$" || return
    since=$started
    for _ in 1 2 3 4 5; do
        found=
        for process in /proc/[0-9]*; do
            look "$process" && [ "$state" != Z ] && [ "$started" -ge "$since" ] || continue
            case $children in
                *" $session "*) ;;
                *) grep -qsF -e "HOME=$root/" -e "TMPDIR=$root/" "$process/environ" || continue ;;
            esac
            kill -s KILL "${process#/proc/}" && found=1
        done
        [ -n "$found" ] || break
    done
}

if [ "$children" != ' ' ] || [ "$starting" -gt 0 ] || ! rmdir "$root"; then
    sweep
    # A child lets go of the pipe just before it becomes its program, and only then has its own variables.
    if [ "$starting" -gt 0 ]; then
        sleep 1
        sweep
    fi
    for script in "$root"/*.at-exit; do
        [ ! -f "$script" ] || sh "$script" &
    done
    wait
    chmod -R u+rwX "$root"
    rm -rf "$root"
fi
