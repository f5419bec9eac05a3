# Pairs of hexadecimal numbers to the end of the input. Each pair rises, except perhaps the last.
# legal: 0x0 0xFf⏎0x9 0x1
# illegal: 0x9 0x1⏎0x0 0xFf
repeat 1..100000 until eof {
  a: string(pattern = "0x(0|[1-9a-fA-F][0-9a-fA-F]{0,14}|[1-7][0-9a-fA-F]{15})"), b: string(pattern = "0x(0|[1-9a-fA-F][0-9a-fA-F]{0,14}|[1-7][0-9a-fA-F]{15})")
  require number(a, 16) < number(b, 16) or is_last()
}
