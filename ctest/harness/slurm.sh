#!/usr/bin/env bash
# Usage: slurm.sh command [arguments...]
# Runs a command beside a one-node Slurm with 4 CPUs. Both are in namespaces that reach nothing
# else and end with the command. Needs root, iproute2, slurmctld, slurmd and slurm-client.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

# The script starts itself again as the first process of the new namespaces.
if [[ $$ != 1 || ${SLURM_CONF:-} != /run/slurm.conf ]]; then
    export SLURM_CONF=/run/slurm.conf
    exec unshare --net --uts --ipc --mount --pid --fork --kill-child --mount-proc "$0" "$@"
fi

mount -t tmpfs tmpfs /run
mount -t tmpfs tmpfs /dev/shm
hostname localhost
# Slurm resolves no name on a machine whose only address is loopback's.
ip -batch - <<<'link set lo up
    link add eth0 up type veth peer name eth1
    addr add 10.78.0.1/24 dev eth0
    link set eth1 up'

mkdir /run/state /run/spool /run/steps
cat >"$SLURM_CONF" <<'END'
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0
StateSaveLocation=/run/state
SlurmdSpoolDir=/run/spool
TmpFS=/run/steps
SlurmctldPidFile=/run/slurmctld.pid
SlurmdPidFile=/run/slurmd.pid
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=test Nodes=ALL Default=YES State=UP
END

# await PATTERN: until the state of the node matches.
await() {
    until [[ $(timeout 0.3 sinfo --noheader --format=%t 2>/dev/null) =~ $1 ]]; do
        ((SECONDS < 30)) || { tail /run/slurm*.log >&2 && exit 2; }
        sleep 0.05
    done
}

slurmctld -D &>/run/slurmctld.log &
await . # or slurmd would try again only after a pause
slurmd -D &>/run/slurmd.log &
await '^idle$'
"$@"
exit
