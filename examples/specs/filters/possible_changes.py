import sys

rows = (line.split() for line in sys.stdin)
for _ in range(int(next(rows)[0])):
    k, _, m = map(int, next(rows))
    edges: set[tuple[str, ...]] = {tuple(next(rows)) for _ in range(m)}
    changes: dict[int, tuple[str, tuple[str, ...]]] = {}
    children: list[list[int]] = [[] for _ in range(k + 1)]
    for version in range(2, k + 1):
        parent, action, *edge = next(rows)
        changes[version] = (action, tuple(edge))
        children[int(parent)].append(version)
    # Depth first; a negative version undoes its change.
    stack: list[int] = list(children[1])
    while stack:
        version = stack.pop()
        action, pair = changes[abs(version)]
        if version > 0:
            if (pair in edges) == (action == "add"):
                sys.exit(f"version {version} cannot {action} that edge")
            stack += [-version, *children[version]]
        edges ^= {pair}
