#!/busybox sh
# shellcheck shell=dash
# Loads the disk's drivers, in the order of their names' numbers, and hands over to systemd.
set -e
/busybox mkdir -p /dev /root
/busybox mount -t devtmpfs dev /dev
for module in /*.ko; do /busybox insmod "$module"; done
/busybox mount -t ext4 /dev/vda /root
exec /busybox switch_root /root /lib/systemd/systemd --unit=lab.target
