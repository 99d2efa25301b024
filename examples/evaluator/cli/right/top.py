"""Prints the most frequent words of standard input."""

import re
import sys
from collections import Counter


def main(arguments: list[str]) -> int:
    if len(arguments) != 1 or not arguments[0].isdecimal() or int(arguments[0]) < 1:
        print("usage: top.py N", file=sys.stderr)
        return 2
    counts = Counter(re.findall(r"[^\W\d_]+", sys.stdin.read().lower()))
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    for word, count in ranked[: int(arguments[0])]:
        print(word, count)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
