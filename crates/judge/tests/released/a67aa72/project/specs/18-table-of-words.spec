# Nine rows of nine words. Those around the very middle repeat the middles of the outer blocks.
# legal: a b c d e f g h i⏎j 1 k l 2 m n 3 o⏎p q r s t u v w x⏎y z A 1 2 3 B C D⏎E 4 F 4 0 5 G 5 H⏎I J K 6 7 8 L M N⏎O P Q R S T U V W⏎X 6 Y Z 7 aa bb 8 cc⏎dd ee ff gg hh ii jj kk ll
# illegal: a b c d e f g h i⏎j 1 k l 2 m n 3 o⏎p q r s t u v w x⏎y z A 9 2 3 B C D⏎E 4 F 4 0 5 G 5 H⏎I J K 6 7 8 L M N⏎O P Q R S T U V W⏎X 6 Y Z 7 aa bb 8 cc⏎dd ee ff gg hh ii jj kk ll
r1: list(9, string(1..100, [a-zA-Z0-9]))
a: string(1..100, [a-zA-Z0-9]), nw: string(1..100, [a-zA-Z0-9]), b: list(2, string(1..100, [a-zA-Z0-9])), n: string(1..100, [a-zA-Z0-9]), c: list(2, string(1..100, [a-zA-Z0-9])), ne: string(1..100, [a-zA-Z0-9]), d: string(1..100, [a-zA-Z0-9])
r3: list(9, string(1..100, [a-zA-Z0-9]))
e: list(3, string(1..100, [a-zA-Z0-9])), pick(nw), pick(n), pick(ne), f: list(3, string(1..100, [a-zA-Z0-9]))
g: string(1..100, [a-zA-Z0-9]), w: string(1..100, [a-zA-Z0-9]), h: string(1..100, [a-zA-Z0-9]), pick(w), middle: string(1..100, [a-zA-Z0-9]), east: string(1..100, [a-zA-Z0-9]), i: string(1..100, [a-zA-Z0-9]), pick(east), j: string(1..100, [a-zA-Z0-9])
k: list(3, string(1..100, [a-zA-Z0-9])), sw: string(1..100, [a-zA-Z0-9]), s: string(1..100, [a-zA-Z0-9]), se: string(1..100, [a-zA-Z0-9]), l: list(3, string(1..100, [a-zA-Z0-9]))
r7: list(9, string(1..100, [a-zA-Z0-9]))
m: string(1..100, [a-zA-Z0-9]), pick(sw), o: list(2, string(1..100, [a-zA-Z0-9])), pick(s), p: list(2, string(1..100, [a-zA-Z0-9])), pick(se), q: string(1..100, [a-zA-Z0-9])
r9: list(9, string(1..100, [a-zA-Z0-9]))
distinct r1, a, nw, b, n, c, ne, d, r3, e, f, g, w, h, middle, east, i, j, k, sw, s, se, l, r7, m, o, p, q, r9
