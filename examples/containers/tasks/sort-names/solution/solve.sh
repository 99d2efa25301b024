#!/bin/bash
sort -u -o /app/names.txt /app/names.txt
