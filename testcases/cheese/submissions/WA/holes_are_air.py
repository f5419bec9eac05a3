# Takes every empty cell for air, even in an enclosed hole.
n, m = map(int, input().split())
cheese = {(y, x) for y in range(n) for x, cell in enumerate(input().split()) if cell == "1"}
hours = last = 0
while cheese:
    hours, last = hours + 1, len(cheese)
    cheese = {(y, x) for y, x in cheese if {(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)} <= cheese}
print(hours)
print(last)
