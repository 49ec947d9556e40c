# shellcheck shell=bash
# Programs from conda-forge, installed once in the user's cache.

# conda_prefix NAME PACKAGE...: prints the folder that has the packages, and installs them there unless it is complete.
# Put the version in NAME. Checkouts share the folder, and an installation that was cut short is done again.
# It fails with 127, and says nothing, if there is no micromamba to install with.
conda_prefix() (
  prefix=${XDG_CACHE_HOME:-$HOME/.cache}/unwedge/$1
  if [[ ! -e $prefix/complete ]]; then
    type -P micromamba >/dev/null || exit 127
    mkdir -p "${prefix%/*}" && exec 9>"$prefix.lock" && flock 9 || exit
  fi
  # Another process may have installed it during the wait for the lock.
  if [[ ! -e $prefix/complete ]]; then
    rm -rf "$prefix"
    micromamba create --yes --quiet --no-rc --prefix "$prefix" --override-channels --channel conda-forge "${@:2}" \
      </dev/null >&2 && touch "$prefix/complete" || exit
  fi
  echo "$prefix"
)

kubernetes_version=1.34.3

# kubernetes_prefix: the folder that has etcd, kubectl and the servers.
kubernetes_prefix() {
  conda_prefix "kubernetes-$kubernetes_version" "kubernetes-"{server,client}"=$kubernetes_version" etcd
}
