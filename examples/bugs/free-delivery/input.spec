# Delivery costs 2,500, and is free for orders of 73,400 or more. Print what is to be paid.
# Fewest values that fail: 4. One item costs too little.
n: int(1..1000)
ints(n, 100..30000)
