#!/bin/sh
# eth0 leads to the API server. eth1 leads to the tests, and stays up in a partition.
set -eu
modprobe -a virtio_net overlay veth
name=$(hostname)
network=10.0.${name##*-}
ip link set lo up
ip link set eth0 up
ip link set eth1 up
ip address add "$network.15/24" dev eth0
ip address add 10.0.100.15/24 dev eth1
ip route add default via "$network.2"
echo "NODE_IP=$network.15" >/run/node.env
