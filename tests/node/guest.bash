# shellcheck shell=bash
# The guests. Guest N is the node lab-N. Each function is about guest $guest, which is 1 unless the caller sets it.

guest=1

# talk PORT TEXT: sends the text, and prints all that comes back.
talk() {
  local socket
  { exec {socket}<>"/dev/tcp/127.0.0.1/$1"; } 2>/dev/null || return
  printf '%s\n' "$2" >&"$socket"
  timeout 120 cat <&"$socket" 2>/dev/null || true
  exec {socket}<&-
}

# on_node SCRIPT: runs it as root in the guest, with its output and whether it succeeded.
on_node() {
  local reply
  reply=$(talk "220$guest" "(
$1
) </dev/null 2>&1; echo \"[\$?]\"; exit") || return
  printf '%s' "${reply%\[*}"
  [[ $reply == *'[0]' ]]
}

# put PATH: standard input becomes that file of the guest.
put() { on_node "echo $(base64 -w0) | base64 -d >$1"; }

# monitor COMMAND: one command of QEMU's monitor, and its reply.
monitor() {
  local socket reply
  exec {socket}<>"/dev/tcp/127.0.0.1/230$guest"
  printf '%s\n' "$1" >&"$socket"
  for _ in 1 2; do IFS= read -r -t 30 -d ')' -u "$socket" reply; done
  exec {socket}<&-
  echo "$reply"
}

start_qemu() {
  local address=10.0.$guest.15 share=$LAB/tools/usr/share
  # The API server dials a kubelet at the node's address, for a pod's log.
  ip route replace local "$address" dev lo src 127.0.0.1 table local
  # On a busy host, the watchdog would swap the guest's TSC for a clock that is slow to emulate.
  in_background qemu-system-x86_64 -L "$share/qemu" -L "$share/seabios" -accel tcg -smp 1 -m 2048 \
    -nodefaults -display none -no-shutdown -serial "file:console-$guest.log" -monitor "tcp:127.0.0.1:230$guest,server,nowait" \
    -kernel "$LAB/kernel" -initrd "$LAB/initramfs" \
    -append "console=ttyS0 quiet mitigations=off nokaslr tsc=nowatchdog systemd.hostname=lab-$guest" \
    -drive "file=$LAB/disk,format=raw,if=virtio,snapshot=on,cache=unsafe" -device virtio-rng-pci \
    -netdev "user,id=cluster,ipv6=off,net=10.0.$guest.0/24,hostfwd=tcp:$address:10250-:10250" \
    -device virtio-net-pci,netdev=cluster,romfile= \
    -netdev "user,id=tests,ipv6=off,net=10.0.100.0/24,hostfwd=tcp:127.0.0.1:220$guest-:2222" \
    -device virtio-net-pci,netdev=tests,romfile=
  guests+=("$guest")
}

join_cluster() {
  local server token
  server=$(sed "s/127.0.0.1/10.0.$guest.2/" "$CLUSTER/server")
  token=$(grep stand-in-operator "$CLUSTER/tokens.csv" | cut -d, -f1)
  certify kubelet "/O=system:nodes/CN=system:node:lab-$guest"
  cat kubelet.crt kubelet.key | put /etc/kubernetes/kubelet.pem
  put /etc/kubernetes/ca.crt <"$CLUSTER/ca.crt"
  put /etc/kubernetes/plugin.json <<<"{\"server\": \"$server\", \"token\": \"$token\"}"
  put /etc/kubernetes/kubeconfig <<END
apiVersion: v1
kind: Config
clusters: [{name: lab, cluster: {server: "$server", tls-server-name: 127.0.0.1, certificate-authority: ca.crt}}]
users: [{name: lab, user: {client-certificate: kubelet.pem, client-key: kubelet.pem}}]
contexts: [{name: lab, context: {cluster: lab, user: lab}}]
current-context: lab
END
  on_node 'systemctl start kubelet && ctr -n k8s.io images import /opt/lab/image.tar && sync' >>background.log
}

node_is() { is "/api/v1/nodes/lab-$guest" "$1"; }
node_is_ready() { node_is '.spec.taints == null and any(.status.conditions[]; .type == "Ready" and .status == "True")'; }

# boot_node: a new machine, which joins the cluster and is Ready.
boot_node() {
  start_qemu
  remove_afterwards "/api/v1/nodes/lab-$guest"
  remove_afterwards "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases/lab-$guest"
  remove_afterwards "/apis/resource.k8s.io/v1/resourceslices/lab-$guest"
  eventually on_node 'systemctl is-active --quiet containerd'
  join_cluster
  eventually node_is_ready
}

# lose_power: what the guest has not written to its disk by now is lost, so the lab's own files are written first.
lose_power() {
  on_node sync
  monitor stop >/dev/null
}

# power_on: returns once the new boot's kubelet has reported.
power_on() {
  local boot
  boot=$(api admin GET "/api/v1/nodes/lab-$guest" | jq .status.nodeInfo.bootID)
  monitor system_reset >/dev/null
  monitor cont >/dev/null
  eventually node_is ".status.nodeInfo.bootID != $boot"
}

hard_reboot() { lose_power && power_on; }
is_powered_off() { [[ $(monitor 'info status') == *paused* ]]; }
partition() { monitor 'set_link cluster off' >/dev/null; }
reconnect() { monitor 'set_link cluster on' >/dev/null; }

# kill_on_node REGEX: the guest's processes whose command line fits.
kill_on_node() { on_node "kill -KILL \$(ps -o pid,args | grep -v grep | grep '$1' | awk '{print \$1}')"; }

is_loaded() { on_node "test -d /sys/module/$1"; }
is_unloaded() { on_node "test ! -d /sys/module/$1"; }
kubelet_said() { on_node "grep -q '$1' /var/log/kubelet.log"; }
