# Misses occurrences that overlap.
text, word = input(), input()
print(text.count(word))
