text, word = input(), input()
print(sum(text.startswith(word, at) for at in range(len(text))))
