a = int(input("Enter number 1: "))
b = int(input("Enter number 2: "))
print(f"The larger of {a} and {b} is {max(a, b)}.")
