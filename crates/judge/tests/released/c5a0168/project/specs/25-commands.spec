# Commands whose argument depends on the command.
# legal: 3⏎ca /⏎rmalb 0⏎insert photo
# illegal: 1⏎mkalb -1
n: int(1..100000)
repeat n {
  one of {
    word("mkalb", "insert", "rmalb", "delete", "ca"), string(1..20, [a-z])
    word("rmalb", "delete"), int(-1..1)
    "ca", word("..", "/")
  }
}
