#!/usr/bin/env bash
# run.sh [BATS_ARGS]: runs the cluster suite, or the given .bats files, on one new control plane.
# Without Kubernetes it exits with 77, for "skipped", unless UNWEDGE_SKIP_NOTHING is set.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
# shellcheck source=tests/cluster/packages.bash
source "$here/packages.bash"

readonly oldest=${kubernetes_version%.*}

skip() {
  if [[ ${UNWEDGE_SKIP_NOTHING:-} ]]; then
    echo "error: the cluster tests need $1" >&2
    exit 2
  fi
  echo "The cluster tests were skipped: they need $1." >&2
  exit 77
}

has_kubernetes() {
  type -P etcd kube-apiserver kube-controller-manager kube-scheduler kubectl >/dev/null &&
    printf '%s\n' "Kubernetes v$oldest" "$(kube-apiserver --version)" | sort -CV
}

if ! has_kubernetes; then
  installed=$(kubernetes_prefix) || case $? in
    127) skip "etcd, kubectl and the servers of Kubernetes $oldest or later on PATH, or micromamba to install them" ;;
    *) skip "Kubernetes $kubernetes_version, which micromamba could not install from conda-forge" ;;
  esac
  PATH=$installed/bin:$PATH
fi

if [[ ${UNWEDGE_CLUSTER_LOGS:-} ]]; then
  mkdir -p "$UNWEDGE_CLUSTER_LOGS"
  UNWEDGE_CLUSTER_LOGS=$(realpath "$UNWEDGE_CLUSTER_LOGS")
fi
UNWEDGE=$(realpath -m "${UNWEDGE:-$here/../../build/unwedge}")
export UNWEDGE

[[ " $* " == *'.bats '* ]] || set -- "$@" "$here"
exec "$here/control-plane.sh" bats --timing "$@"
