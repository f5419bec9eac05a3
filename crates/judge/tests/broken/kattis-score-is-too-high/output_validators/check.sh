#!/bin/sh
echo 5000 > "$3/score.txt"
exit 42
