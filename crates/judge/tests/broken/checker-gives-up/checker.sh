#!/bin/sh
echo FAIL bad answer >&2
exit 3
