#!/bin/sh
# A turn's tools. It needs only socat, which any sandbox with a gateway has.
connect() {
    socat -t 600 - TCP:127.0.0.1:7411
}

case "${1-}" in
mcp)
    { echo mcp && cat; } | connect
    ;;
observe | read | check)
    {
        echo "$1"
        if [ $# -gt 1 ]; then printf %s "$2"; else cat; fi
    } | connect | {
        if ! read -r status; then
            echo "study-turn: Study did not answer. This is no fault of your request or of the delivery." >&2
            exit 2
        fi
        cat
        echo
        exit "$status"
    }
    ;;
*)
    echo "usage: study-turn observe REQUEST | read NAME | check DRAFT | mcp (an argument may come on standard input)" >&2
    exit 64
    ;;
esac
