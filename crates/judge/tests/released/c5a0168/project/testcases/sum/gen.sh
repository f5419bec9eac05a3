#!/bin/sh
echo 4; echo 1 2 3 $1
