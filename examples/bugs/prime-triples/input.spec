# For each x, say whether x, x + 2 and x + 6 are all prime.
# The wrong program is slow only when nearly every query is one of the rare numbers for which they are.
q: int(1..2*10^4)
repeat q { int(2..10^5) }
