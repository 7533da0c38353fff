#!/bin/sh -e
# Puts one case to the model with the given prompt, and grades the answer.
request=$(cat "$1"; printf '%s\n' "$LAB_CASE_REVIEW")
# To use a real model, put its command in place of the stand-in.
answer=$(printf '%s\n' "$request" | "$LAB_DIR/stand-in-model.sh")
printf '%s -> %s\n' "$LAB_CASE_REVIEW" "$answer"

if [ "$answer" = "$LAB_CASE_EXPECTED" ]; then correct=true; else correct=false; fi
words=$(printf '%s' "$request" | wc -w)
echo "{\"correct\": $correct, \"tokens\": $words}"
