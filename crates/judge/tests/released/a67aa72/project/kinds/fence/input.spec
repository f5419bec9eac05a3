a: int(0..100), b: int(a..100)
c: int(0..100), d: int(c..100)
