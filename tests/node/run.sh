#!/usr/bin/env bash
# run.sh [BATS_ARGS]: runs the given .bats files, or all that need a node, on a real kubelet in a QEMU guest. It then judges
# what they recorded, as replay.bats does the recordings in the repository.
#
#   UNWEDGE_KUBELET=1.34.0      another kubelet of conda-forge's
#   UNWEDGE_RECORDINGS=FOLDER   keep the recordings there, and each run's console and kubelet log beside them
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
# shellcheck source=tests/cluster/packages.bash
source "$here/../cluster/packages.bash"

fail() {
  echo "error: the node lab needs $1" >&2
  exit 2
}

for program in apt-get bats curl ip jq openssl python3 setpriv unshare xz; do
  type -P "$program" >/dev/null || fail "$program on PATH"
done
isolated=(unshare --map-root-user --net --pid --fork --kill-child --mount-proc)
"${isolated[@]}" true || fail "to make user, network and PID namespaces"

version=${UNWEDGE_KUBELET:-$kubernetes_version}
servers=$(kubernetes_prefix) || fail "micromamba, to install Kubernetes from conda-forge"
kubelet=$(conda_prefix "kubelet-$version" "kubernetes-node=$version") || fail "kubelet $version from conda-forge"
LAB=$("$here/build.sh" "$kubelet/bin/kubelet")
UNWEDGE=$(realpath -m "${UNWEDGE:-$here/../../build/unwedge}")
if [[ -z ${UNWEDGE_RECORDINGS:-} ]]; then
  UNWEDGE_RECORDINGS=$(mktemp -d -t unwedge-recordings.XXXXXX)
  trap 'rm -rf "$UNWEDGE_RECORDINGS"' EXIT
fi
mkdir -p "$UNWEDGE_RECORDINGS"
UNWEDGE_RECORDINGS=$(realpath "$UNWEDGE_RECORDINGS")
export LAB UNWEDGE UNWEDGE_RECORDINGS

[[ " $* " == *'.bats '* ]] || set -- "$@" "$here"/runs/*.bats
# When the first process of a PID namespace ends, the kernel ends all the others.
# shellcheck disable=SC2016  # The inner shell expands it.
PATH=$LAB/bin:$servers/bin:$PATH NODE_GRACE=50s UNWEDGE_CLUSTER_PATIENCE=${UNWEDGE_CLUSTER_PATIENCE:-300} \
  setpriv --pdeathsig KILL "${isolated[@]}" bash -c 'ip link set lo up && exec "$@"' bash \
  "$here/../cluster/control-plane.sh" bats --timing "$@"
[[ ${UNWEDGE_ONLY_RECORD:-} ]] || bats "$here/replay.bats"
