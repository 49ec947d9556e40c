# shellcheck shell=bash
# A run's own slice of the audit log, and assertions about the writes in it, as writes.jq prints them.

log_size() { stat -c %s "$CLUSTER/audit.jsonl"; }

begin_slice() {
  slice_offset=$(log_size)
  begin_run
}

# begin_run: the stage is set. Assertions are about the requests that arrive from now on.
begin_run() {
  run_began=$(date -u +%FT%T.%6NZ)
  read_up_to=''
}

# The API server's own lines, set-up included, without a part of one at either end.
slice() { tail -c "+$((slice_offset + 1))" "$CLUSTER/audit.jsonl" | { cat && echo; } | sed -e '$d' -e '/^{"kind":"Event"/!d'; }

writes() { slice | jq -rs --arg since "$run_began" -f "${BASH_SOURCE[0]%/*}/writes.jq"; }

has_logged() {
  local line size
  size=$(log_size)
  if [[ $size != "$read_up_to" ]]; then
    run_writes=$(writes) || exit
    read_up_to=$size
  fi
  while IFS= read -r line; do
    # shellcheck disable=SC2053  # It is meant as a glob.
    if (($# > 0)) && [[ $line == $1\ * ]]; then shift; fi
  done <<<"$run_writes"
  (($# == 0))
}

# logged GLOB...: waits until the run has writes that begin with these words, in this order.
logged() { eventually has_logged "$@"; }

# not_logged GLOB. It means something only once the controller has had its turn.
not_logged() {
  has_logged "$1" || return 0
  echo "this should not have happened: $1" >&2
  return 1
}

# save_log NAME: writes the slice so far to NAME.jsonl in the test's folder, and to $UNWEDGE_CLUSTER_LOGS if that is set.
save_log() {
  slice >"$1.jsonl"
  [[ -z ${UNWEDGE_CLUSTER_LOGS:-} ]] || cp "$1.jsonl" "$UNWEDGE_CLUSTER_LOGS/"
}

# save_hang NAME: gives the controllers three seconds to end a hang, and saves a log that runs to the end of those.
save_hang() {
  sleep 3
  api admin POST /api/v1/namespaces/default/configmaps "{\"metadata\": {\"name\": \"$1\"}}" >/dev/null
  logged "admin create configmaps $1 201"
  save_log "$1"
}
