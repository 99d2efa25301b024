import sys

from numerals import to_roman

print(to_roman(int(sys.argv[1])))
