import sys

numbers = sorted(int(word) for word in sys.argv[1:])
print(numbers[len(numbers) // 2])
