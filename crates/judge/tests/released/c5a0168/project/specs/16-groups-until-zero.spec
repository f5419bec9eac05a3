# Groups of named rows, closed by a zero.
# legal: 5⏎a N N N N⏎b P N N N⏎c N P N N⏎d N N P N⏎A N N N P⏎0
# illegal: 5⏎a N N N N⏎b P N N N⏎c N P N N⏎d N N P N⏎a N N N P⏎0
repeat 0..100000 until "0" {
  n: int(5..20)
  repeat n {
    name: string(1..60, [a-zA-Z]), list(n - 1, word("P", "N"))
    distinct name
  }
}
