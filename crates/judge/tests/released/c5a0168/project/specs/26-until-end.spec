# Keywords, closed by another word.
# legal: flower⏎animal⏎end
# illegal: end
repeat 1..999 until "end" {
  word("animal", "tree", "flower")
}
