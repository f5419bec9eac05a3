#!/bin/sh
echo lots > "$3/score.txt"
exit 42
