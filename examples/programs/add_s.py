"""Print the plural of the noun on stdin, by adding an s."""

import sys

print(sys.stdin.read().strip() + "s")
