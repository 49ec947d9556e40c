#!/usr/bin/env bash
# build.sh KUBELET: builds the node's kernel, initramfs and disk, and unpacks QEMU, from Debian's packages and that kubelet
# binary. It prints the folder, which is in ~/.cache/unwedge and is used again until an input changes. It installs nothing.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
kubelet=$1

readonly guest_packages=(busybox-static containerd containernetworking-plugins dbus kmod mount python3-grpcio python3-protobuf
  runc systemd)
readonly tool_packages=(e2fsprogs protobuf-compiler qemu-system-x86 umoci)
readonly disk_drivers=(virtio_ring virtio virtio_pci_legacy_dev virtio_pci_modern_dev virtio_pci virtio_blk)

cache=${XDG_CACHE_HOME:-$HOME/.cache}/unwedge/node
inputs=$(cd "$here" && find build.sh initramfs-init.sh guest -type f -print0 | LC_ALL=C sort -z | xargs -0 cat | sha256sum)
version=$("$kubelet" --version)
lab=$cache/${version##*v}-${inputs::12}

# apt_in FOLDER ARGS...: apt-get with lists of its own, as on a machine where nothing is installed.
apt_in() {
  mkdir -p "$1/partial" "$work/lists/partial"
  apt-get -qq -y --no-install-recommends -o Dir::State::status=/dev/null -o Dir::State::lists="$work/lists" \
    -o Dir::Cache="$work" -o Dir::Cache::archives="$1" -o APT::Sandbox::User=root -o Debug::NoLocking=true "${@:2}" </dev/null
}

# unpack TREE FOLDER: the packages in the folder. None of their scripts runs.
unpack() {
  local name
  mkdir -p "$1"/{dev,proc,run,sys,tmp,usr/{bin,sbin,lib,lib64}}
  for name in bin sbin lib lib64; do ln -sfn "usr/$name" "$1/$name"; done
  for name in "$2"/*.deb; do
    dpkg-deb --fsys-tarfile "$name" |
      tar -x -C "$1" --keep-directory-symlink --no-same-owner --exclude='./usr/share/'{doc,locale,man} --exclude='*/perl*'
  done
}

download() {
  apt_in "$work/guest" update
  apt_in "$work/guest" --download-only install "${guest_packages[@]}"
  apt_in "$work/tools" --download-only install "${tool_packages[@]}"
  # The kernel's package alone: its dependencies make an initramfs, which is done below.
  local kernel
  kernel=$(apt_in "$work/guest" --simulate install linux-image-cloud-amd64 | grep -om1 'linux-image-[0-9][^ ]*')
  (cd "$work/guest" && apt_in "$work/guest" download "$kernel")
}

# Each of $lab/bin runs with the libraries that came with it.
unpack_tools() {
  unpack "$lab/tools" "$work/tools"
  cat >"$lab/tool" <<'END'
#!/bin/sh
tools=${0%/*}/../tools program=${0##*/}
libraries=$tools/usr/lib/x86_64-linux-gnu
[ -e "$tools/bin/$program" ] && program=bin/$program || program=sbin/$program
QEMU_MODULE_DIR=$libraries/qemu MKE2FS_CONFIG=$tools/etc/mke2fs.conf \
  exec "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries" "$tools/$program" "$@"
END
  chmod +x "$lab/tool"
  mkdir "$lab/bin"
  local name
  for name in mke2fs protoc qemu-system-x86_64 umoci; do ln -s ../tool "$lab/bin/$name"; done
  PATH=$lab/bin:$PATH
}

in_guest() { unshare --map-root-user --root "$root" "$@"; }

fill_root() {
  unpack "$root" "$work/guest"
  cp -r --no-preserve=ownership "$here/guest/." "$root"
  cp "$kubelet" "$root/usr/bin/kubelet"
  mkdir -p "$root"/var/{log,lib/kubelet}
  ln -s /run "$root/var/run"
  printf '%s\n' root:x:0:0::/:/bin/sh messagebus:x:100:100::/:/bin/false >"$root/etc/passwd"
  printf '%s\n' root:x:0: messagebus:x:100: >"$root/etc/group"
  printf '%032d\n' 1 >"$root/etc/machine-id"
  touch "$root"/etc/{hosts,resolv.conf}
  local name
  for name in $(in_guest /bin/busybox --list); do
    [[ -e $root/bin/$name || -L $root/bin/$name || -L $root/sbin/$name ]] || ln -s busybox "$root/bin/$name"
  done
  # Of what systemd starts by itself, a node needs only D-Bus's socket. Each other unit costs a second of emulation.
  find "$root"/lib/systemd/system/*.wants -type l ! -name dbus.socket -delete
  protoc --proto_path "$root/opt/lab/protocols" --python_out "$root/opt/lab" "$root"/opt/lab/protocols/*.proto
  in_guest /sbin/depmod "$(basename "$root"/lib/modules/*)"
  in_guest /usr/bin/python3 -m compileall -q /usr/lib/python3.11 /usr/lib/python3 /opt/lab
}

# It has only busybox, and is the sandbox's image too. A pod that needs Python mounts the guest's /usr.
make_image() {
  local tree=$work/image-root image=$work/image:localhost/lab:latest
  mkdir -p "$tree"/{bin,usr}
  cp "$root/bin/busybox" "$tree/bin"
  for name in sh sleep mount umount; do ln -s busybox "$tree/bin/$name"; done
  for name in lib lib64; do ln -s "usr/$name" "$tree/$name"; done
  umoci init --layout "$work/image"
  umoci new --image "$image"
  umoci insert --rootless --image "$image" "$tree" /
  umoci config --image "$image" --config.env PATH=/bin:/usr/bin --config.cmd sleep --config.cmd 1000000
  tar -cf "$root/opt/lab/image.tar" -C "$work/image" .
}

make_initramfs() {
  local tree=$work/initramfs index
  mkdir "$tree"
  cp "$root/bin/busybox" "$tree"
  cp "$here/initramfs-init.sh" "$tree/init"
  for index in "${!disk_drivers[@]}"; do
    find "$root"/lib/modules -name "${disk_drivers[index]}.ko" -exec cp {} "$tree/$index.ko" \;
  done
  (cd "$tree" && find . | ./busybox cpio -o -H newc -R 0:0 2>/dev/null) >"$lab/initramfs"
}

mkdir -p "$cache"
exec 9>"$cache/lock"
flock 9
if [[ ! -e $lab/complete ]]; then
  echo "Building the node lab in $lab." >&2
  rm -rf "$lab"
  mkdir "$lab"
  work=$lab/work root=$lab/work/root
  trap 'rm -rf "$work"' EXIT
  {
    download
    unpack_tools
    fill_root
    make_image
    make_initramfs
    mv "$root"/boot/vmlinuz-* "$lab/kernel"
    unshare --map-root-user mke2fs -q -t ext4 -d "$root" "$lab/disk" 8G >/dev/null
  } >&2
  touch "$lab/complete"
fi
echo "$lab"
