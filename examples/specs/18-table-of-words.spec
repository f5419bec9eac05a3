# Nine rows of nine words. Those around the very middle repeat the middles of the outer blocks.
# legal: a b c d e f g h i⏎j 1 k l 2 m n 3 o⏎p q r s t u v w x⏎y z A 1 2 3 B C D⏎E 4 F 4 0 5 G 5 H⏎I J K 6 7 8 L M N⏎O P Q R S T U V W⏎X 6 Y Z 7 aa bb 8 cc⏎dd ee ff gg hh ii jj kk ll
# illegal: a b c d e f g h i⏎j 1 k l 2 m n 3 o⏎p q r s t u v w x⏎y z A 9 2 3 B C D⏎E 4 F 4 0 5 G 5 H⏎I J K 6 7 8 L M N⏎O P Q R S T U V W⏎X 6 Y Z 7 aa bb 8 cc⏎dd ee ff gg hh ii jj kk ll
repeat 9 {
  list(9, string(1..100, [a-zA-Z0-9]))
}
require external "filters/echoed_middles.py"
