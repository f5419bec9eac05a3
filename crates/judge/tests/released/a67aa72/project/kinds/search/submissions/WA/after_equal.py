def search(x, seq):
    for at, item in enumerate(seq):
        if x < item:
            return at
    return len(seq)


print(search(5, [1, 4, 9]))
