# Charges for delivery on the very boundary.
input()
total = 0
for price in map(int, input().split()):
    total += price
if total > 73400:
    print(total)
else:
    print(total + 2500)
