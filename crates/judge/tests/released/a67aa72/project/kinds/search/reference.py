def search(x, seq):
    """Where x belongs in a sorted list: the first place that keeps the order."""
    if seq != sorted(seq):
        raise ValueError("not sorted")
    return sum(item < x for item in seq)
