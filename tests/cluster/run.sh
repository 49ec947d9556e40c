#!/usr/bin/env bash
# run.sh [BATS_ARGS]: runs the cluster suite, or the given .bats files, on one new control plane.
# Without Kubernetes it exits with 77, for "skipped", unless UNWEDGE_SKIP_NOTHING is set.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")

readonly version=1.34.3
installed=${XDG_CACHE_HOME:-$HOME/.cache}/unwedge/kubernetes-$version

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
    printf '%s\n' "Kubernetes v${version%.*}" "$(kube-apiserver --version)" | sort -CV
}

# Checkouts share the folder, and an installation that was cut short is done again.
install_kubernetes() (
  mkdir -p "${installed%/*}" && exec 9>"$installed.lock" && flock 9 || exit
  [[ ! -e $installed/complete ]] || exit 0
  rm -rf "$installed"
  micromamba create --yes --quiet --no-rc --prefix "$installed" --override-channels --channel conda-forge \
    "kubernetes-server=$version" "kubernetes-client=$version" etcd </dev/null >&2 && touch "$installed/complete"
)

if ! has_kubernetes; then
  if [[ ! -e $installed/complete ]]; then
    type -P micromamba >/dev/null ||
      skip "etcd, kubectl and the servers of Kubernetes ${version%.*} or later on PATH, or micromamba to install them"
    install_kubernetes || skip "Kubernetes $version, which micromamba could not install from conda-forge"
  fi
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
