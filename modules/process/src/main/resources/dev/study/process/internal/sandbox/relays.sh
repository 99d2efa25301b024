# shellcheck shell=sh
# Runs in the network that the program will share, but outside its files and processes.
# Usage: SOCAT {reach|serve PORT FOLDER}... -- COMMAND...
socat=$1
relays=
shift

# Each relay works in its socket's folder, since a socket's address holds only a short path.
# One with no address to call waits until Study writes one to the pipe there.
relay() {
    (cd "$1" && to=$3 && { [ "$to" ] || read -r to <redirect; } &&
        exec "$socat" -t 600 "$2,fork,backlog=128,max-children=256" "$to") \
        </dev/null >/dev/null 2>&1 3>&- 4>&- 8<&- 9>&- &
    relays="$relays $!"
}

await() {
    tries=0
    until [ -S "$1" ]; do
        tries=$((tries + 1))
        if [ "$tries" -gt 2000 ] || ! kill -0 "$!" 2>/dev/null; then
            echo "socat could not relay port $port" >&2
            exit 1
        fi
        sleep 0.004
    done
}

# The ports that lead out come up while the sandbox does, and start.sh waits for them.
while [ "$1" != -- ]; do
    port=$2
    if [ "$1" = reach ]; then
        relay "$3" "TCP4-LISTEN:$port,bind=127.0.0.1,nodelay" UNIX-CONNECT:socket
    else
        rm -f "$3/socket" "$3/redirect"
        mkfifo "$3/redirect" && relay "$3" UNIX-LISTEN:socket,unlink-early ""
        relay "$3" UNIX-LISTEN:socket "TCP4:127.0.0.1:$port,nodelay"
        await "$3/socket"
    fi
    shift 3
done
shift
"$@"
status=$?
for pid in $relays; do
    kill -s KILL "$pid" && wait "$pid"
done 2>/dev/null
exit "$status"
