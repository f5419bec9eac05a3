# Versions of a graph, each an earlier one with an edge added or removed.
# legal: 1⏎3 2 0⏎1 add 1 2⏎2 remove 1 2
# illegal: 1⏎2 2 0⏎1 remove 1 2
t: int(1..100000)
repeat t {
  k: int(1..100000), n: int(1..100000), m: int(0..n * (n - 1) / 2)
  repeat m {
    u: int(1..n - 1), v: int(u + 1..n)
    distinct u, v
    let edges = put(prev(edges, map()), u * n + v, 1)
  }
  repeat k - 1 {
    let version = prev(changed, if(m == 0, map(), seen(edges)[m]))
    p: int(1..index()), change: word("add", "remove"), x: int(1..n - 1), y: int(x + 1..n)
    let had = seen(version)[p][x * n + y]
    require (change == "remove") == (had == 1)
    let changed = put(seen(version)[p], x * n + y, 1 - had)
  }
}
require sum(k) <= 100000 and sum(n) <= 100000 and sum(m) <= 100000
