"""Print the plural of the noun on stdin, by the spelling rules that schools teach."""

import re
import sys

RULES: list[tuple[str, str]] = [
    (r"(s|x|z|ch|sh)$", r"\1es"),
    (r"([^aeiou])y$", r"\1ies"),
    (r"([^aeiou])o$", r"\1oes"),
    (r"fe?$", "ves"),
]


def plural(noun: str) -> str:
    for ending, replacement in RULES:
        if re.search(ending, noun):
            return re.sub(ending, replacement, noun)
    return noun + "s"


print(plural(sys.stdin.read().strip()))
