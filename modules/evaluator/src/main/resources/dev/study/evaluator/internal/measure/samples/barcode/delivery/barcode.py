import sys

code = sys.argv[1]
total = sum(int(digit) * weight for digit, weight in zip(code, (7, 2, 5, 3, 8, 4), strict=True))
print(f"{code}{total % 10}")
