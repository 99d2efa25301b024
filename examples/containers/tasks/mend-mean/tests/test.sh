#!/bin/bash
if python3 -c 'from mean import mean; assert mean([1, 2, 6]) == 3 and mean([5]) == 5'; then
  echo 1
else
  echo 0
fi >/logs/verifier/reward.txt
