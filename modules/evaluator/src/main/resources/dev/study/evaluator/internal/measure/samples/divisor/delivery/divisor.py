import sys

width, height = map(int, sys.argv[1:])
print(sum(x * height % width == 0 for x in range(width)))
