#!/bin/sh
# Smallest first, without repeats.
sort -u
