#!/usr/bin/env bash
set -euo pipefail

usage() {
    cat <<'END'
Usage: scripts/hosts [--delay MS[+JITTER]] N command [arguments...]
Runs a command on the first of N test hosts, node1 to nodeN. They are network namespaces with
their own address, host name and /dev/shm, joined by a bridge that reaches nothing else, and they
end with the command. MPI's launchers are set up to reach them, and so is $HOSTS_RSH:
  scripts/hosts 2 build/bin/oshrun -np 4 --host node1:2,node2:2 ./program

  --delay MS[+JITTER]  delay every packet on each host's link by MS, give or take JITTER,
                       milliseconds; a round trip crosses two links twice

Needs root and iproute2, and for --delay vde-switch and vde-wirefilter.
END
}

fail() {
    echo "hosts: $1" >&2
    exit 2
}

# Runs `ip` with these arguments until it shows a link that is up, for 5 seconds at most.
await_carrier() {
    for _ in {1..500}; do
        [[ $(ip "$@") == *'state UP'* ]] && return
        sleep 0.01
    done
    return 1
}

# Puts a filter between the link $1 and the bridge. Not every kernel has netem, so it is vde's.
attach_with_delay() {
    local port=$1 tap
    ip link add "near-$port" up type bridge
    for tap in "in-$port" "out-$port"; do ip tuntap add "$tap" mode tap; done
    ip link set "$port" master "near-$port" up
    ip link set "in-$port" master "near-$port" up
    ip link set "out-$port" master switch up
    vde_switch --daemon --hub --tap "in-$port" --sock "/run/$port" </dev/null >/dev/null
    # wirefilter ends when its standard input does.
    (sleep infinity | wirefilter -v "/run/$port:tap://out-$port" -d "$delay" &) \
        </dev/null >"/run/$port.log" 2>&1
    { await_carrier link show "in-$port" && await_carrier link show "out-$port"; } ||
        fail "the delay filter did not start: $(<"/run/$port.log")"
}

add_host() {
    local host=node$1 port=port$1 address=10.77.0.$1
    ip netns add "$host"
    ip link add "$port" type veth peer name eth0 netns "$host"
    ip -n "$host" -batch - <<<"addr add $address/24 dev eth0
        link set eth0 up
        link set lo up"
    if [[ $delay ]]; then attach_with_delay "$port"; else ip link set "$port" master switch up; fi
    echo "$address $host" >>/run/hosts
}

# The kernel may take a second to report a carrier, and UCX ignores a link that has none yet.
await_link() {
    { await_carrier -n "node$1" link show eth0 && await_carrier link show "port$1"; } ||
        fail "the link of node$1 did not come up"
}

# Like ssh, this hands the remote command almost none of the caller's environment.
write_remote_shell() {
    cat >"$HOSTS_RSH" <<'END'
#!/bin/sh
while [ "${1#-}" != "$1" ]; do shift; done
host=$1
shift
exec env -i PATH="$PATH" HOME="$HOME" ip netns exec "$host" unshare --uts --ipc --mount \
    sh -c "hostname $host && mount -t tmpfs tmpfs /dev/shm && $*"
END
    chmod +x "$HOSTS_RSH"
}

arguments=("$@") delay=''
case ${1:-} in
-h | --help) usage && exit ;;
--delay=*) delay=${1#*=} && shift ;;
--delay) delay=${2:-} && shift $(($# > 1 ? 2 : 1)) ;;
esac
[[ $delay =~ ^([0-9.]+(\+[0-9.]+)?)?$ ]] || fail "--delay is '$delay', but it takes MS or MS+JITTER"
[[ $# -gt 1 && $1 =~ ^[1-9][0-9]{0,2}$ && $1 -le 250 ]] ||
    fail "give the number of hosts, 1 to 250, and a command; see --help"
PATH=$PATH:/usr/sbin:/sbin

# The script starts itself again as the first process of new namespaces, which end with it.
if [[ $$ != 1 || -z ${HOSTS_RSH:-} ]]; then
    for tool in unshare ip ${delay:+vde_switch wirefilter}; do
        command -v "$tool" >/dev/null || fail "$tool is not installed; see --help"
    done
    export HOSTS_RSH=/run/rsh
    exec unshare --net --mount --pid --fork --kill-child --mount-proc "$0" "${arguments[@]}"
fi

mount -t tmpfs tmpfs /run
ip link add switch up type bridge
echo "127.0.0.1 localhost" >/run/hosts
for ((number = 1; number <= $1; number++)); do add_host "$number"; done
for ((number = 1; number <= $1; number++)); do await_link "$number"; done
shift
mount --bind /run/hosts /etc/hosts
write_remote_shell

# Process numbers repeat from run to run here, and Open MPI names its session folder after them.
mkdir /run/sessions
export OMPI_MCA_orte_tmpdir_base=/run/sessions PRTE_MCA_prte_tmpdir_base=/run/sessions
export OMPI_MCA_plm_rsh_agent=$HOSTS_RSH PRTE_MCA_plm_ssh_agent=$HOSTS_RSH
export HYDRA_LAUNCHER=rsh HYDRA_LAUNCHER_EXEC=$HOSTS_RSH
export I_MPI_HYDRA_BOOTSTRAP=rsh I_MPI_HYDRA_BOOTSTRAP_EXEC=$HOSTS_RSH
ip netns exec node1 unshare --uts --ipc --mount \
    sh -c 'hostname node1 && mount -t tmpfs tmpfs /dev/shm && exec "$@"' sh "$@"
exit
