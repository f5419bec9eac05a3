import os
import sys

if len(sys.argv) != 3:
    print("Usage: lines FROM TO")
elif not os.path.exists(sys.argv[1]):
    print("cannot read it")
    sys.exit(2)
else:
    print(len(open(sys.argv[1]).readlines()))
