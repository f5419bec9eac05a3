#!/bin/sh
echo "points 5" >&2; exit 7
