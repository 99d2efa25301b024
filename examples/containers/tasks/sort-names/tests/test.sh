#!/bin/bash
if [ "$(xargs </app/names.txt)" = "ash elm oak" ]; then
  echo 1
else
  echo 0
fi >/logs/verifier/reward.txt
