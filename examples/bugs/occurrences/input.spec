# Count the places at which a word occurs in a text.
# Fewest values that fail: 5. An overlap needs a word of two letters and a text of three.
text: string(1..10^5, [a-z])
word: string(1..len(text), [a-z])
