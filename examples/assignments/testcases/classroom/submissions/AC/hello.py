import sys

greeting = f"Hello, {input()}"
print(greeting.upper() if "--loud" in sys.argv else greeting)
