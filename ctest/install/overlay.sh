#!/bin/sh
# Runs a command where all that it writes to /usr, /opt and dpkg's records is thrown away after it.
# shellcheck disable=SC2016 # the inner shell expands these
exec unshare --mount sh -ec '
    mount -t tmpfs tmpfs /mnt
    for folder in /usr /opt /var/lib/dpkg /var/log /var/cache; do
        mkdir -p "/mnt$folder/upper" "/mnt$folder/work"
        mount -t overlay overlay \
            -o "lowerdir=$folder,upperdir=/mnt$folder/upper,workdir=/mnt$folder/work" "$folder"
    done
    exec "$@"' sh "$@"
