#!/usr/bin/env bash
# run.sh [--filter REGEX] [FILE...]: runs the tests of runs/, or of those .bats files, on a real kubelet in a QEMU guest.
# It then judges what they recorded, as replay.bats does the recordings in the repository.
#
#   UNWEDGE_KUBELET=1.34.0      another kubelet of conda-forge's
#   UNWEDGE_RECORDINGS=FOLDER   keep the recordings there, and each run's console and kubelet log in FOLDER/logs
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
# shellcheck source=tests/cluster/packages.bash
source "$here/../cluster/packages.bash"

fail() {
  echo "error: the node lab needs $1" >&2
  exit 2
}

filter=''
if [[ ${1:-} == --filter ]]; then
  filter=${2:?needs a regular expression}
  shift 2
fi
(($# > 0)) || set -- "$here"/runs/*.bats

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
work=$(mktemp -d -t unwedge-node.XXXXXX)
trap 'rm -rf "$work"' EXIT
UNWEDGE_RECORDINGS=$(realpath -m "${UNWEDGE_RECORDINGS:-$work/recordings}")
mkdir -p "$UNWEDGE_RECORDINGS" "$work/tmp"
export LAB UNWEDGE UNWEDGE_RECORDINGS

# run_alone FILE TITLE: on a control plane of its own, since what a dead node leaves would disturb the next test.
# When the first process of a PID namespace ends, the kernel ends all the others, and with them go their temporary files.
run_alone() {
  # shellcheck disable=SC2016  # The inner shell expands it.
  PATH=$LAB/bin:$servers/bin:$PATH TMPDIR=$work/tmp NODE_GRACE=50s UNWEDGE_CLUSTER_PATIENCE=${UNWEDGE_CLUSTER_PATIENCE:-400} \
    setpriv --pdeathsig KILL "${isolated[@]}" bash -c 'ip link set lo up && mount -t tmpfs lab "$TMPDIR" && exec "$@"' bash \
    "$here/../cluster/control-plane.sh" bats --timing --filter "^${2//[^[:alnum:] ]/.}\$" "$1" </dev/null
}

tests=0 failures=0
for file; do
  while read -r title; do
    [[ $title =~ $filter ]] || continue
    tests=$((tests + 1))
    run_alone "$file" "$title" || failures=$((failures + 1))
  done < <(sed -n 's/^@test "\(.*\)" {$/\1/p' "$file")
done
((tests > 0)) || fail "a test that fits '$filter'"
bats "$here/replay.bats" </dev/null
((failures == 0))
