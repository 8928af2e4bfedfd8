#!/usr/bin/env bash
# Runs on the first RDMA host. It takes the jobs that rdma.py puts into the folder $1, in turn.
cd "$1" || exit
for ((number = 0; ; number++)); do
    until [[ -e $number.job ]]; do sleep 0.1; done
    bash "$number.job" >"$number.out" 2>"$number.err"
    echo $? >"$number.status"
done
