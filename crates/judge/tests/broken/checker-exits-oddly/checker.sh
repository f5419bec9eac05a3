#!/bin/sh
echo puzzled >&2
exit 9
