#!/bin/bash
grep -c ' ERROR ' /app/server.txt >/app/count.txt
