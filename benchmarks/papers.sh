#!/bin/sh
# Loads the labelled papers into an empty, temporary graph through the command line, and scores the export.
#   benchmarks/papers.sh SHARED [OPTION...]     SHARED holds score.py and data/papers; options go to `ingest files`
# The second and third tables split the papers: the rules were written on two of every three, then revised on the rest.
set -eu
shared=$1
shift
scratch=$(mktemp -d)
unset NEO4J_URI
export LLMKG_HOME="$scratch/home" LC_ALL=C
trap 'llmkg db stop >/dev/null 2>&1; rm -rf "$scratch"' EXIT

llmkg ingest files "$shared"/data/papers/*.pdf "$@"
llmkg export --format jsonl >"$scratch/export.jsonl"
for part in 'all:1' 'first two thirds:NR % 3' 'last third:NR % 3 == 0'; do
    echo "${part%:*}"
    (cd "$shared/data/papers" && ls -- *.pdf) | awk "${part#*:}"' {print "\"" $0 "\""}' >"$scratch/files"
    grep -Ff "$scratch/files" "$shared/data/papers/answers.jsonl" >"$scratch/answers.jsonl"
    python3 "$shared/score.py" papers "$scratch/answers.jsonl" "$scratch/export.jsonl"
done
