# shellcheck shell=bash
# The clients of the control plane whose folder is $CLUSTER. They can reach no other cluster.

: "${CLUSTER:?is not set. Run this under tests/cluster/run.sh}"

# kubectl_as USER ARGS...: kubectl, with none of the caller's configuration, cache, plugins or proxies.
kubectl_as() { env -i PATH="$PATH" HOME="$CLUSTER" kubectl --kubeconfig "$CLUSTER/users/$1.kubeconfig" "${@:2}"; }
kubectl() { kubectl_as admin "$@"; }

# api USER METHOD PATH [BODY [PATCH_TYPE]]: one request, for a fraction of kubectl's CPU time. It prints the response,
# and fails if the request did.
api() {
  local type=application/json server
  [[ $2 != PATCH ]] || type=application/${5:-merge}-patch+json
  read -r server <"$CLUSTER/server"
  curl --disable --config "$CLUSTER/users/$1.curl" --max-time 60 --fail-with-body --request "$2" \
    --header "Content-Type: $type" ${4:+--data-binary "$4"} "$server$3"
}

# curl_config USER LINE...
curl_config() {
  printf '%s\n' silent 'noproxy = "*"' "cacert = \"$CLUSTER/ca.crt\"" "${@:2}" >"$CLUSTER/users/$1.curl"
}

# certify FILE SUBJECT [ARGS...]: makes FILE.key, and FILE.crt signed by the control plane's authority.
certify() {
  local errors
  errors=$(openssl req -x509 -config /dev/null -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 \
    -CA "$CLUSTER/ca.crt" -CAkey "$CLUSTER/ca.key" -keyout "$1.key" -out "$1.crt" -subj "$2" "${@:3}" 2>&1) && return
  echo "$errors" >&2
  return 1
}

# Three in a row, below the range from which the kernel gives ports to clients.
first_free_port() {
  local port
  while port=$((10000 + SRANDOM % 20000)); do
    grep -qsE "$(printf ':(%04X|%04X|%04X) ' "$port" $((port + 1)) $((port + 2)))" /proc/net/tcp{,6} || break
  done
  echo "$port"
}

# is PATH FILTER: whether the jq filter is true of what the API server has at PATH.
is() {
  local object
  object=$(api admin GET "$1") && [[ $(jq "$2" <<<"$object") == true ]]
}

gone() { [[ $(api admin GET "$1") =~ \"reason\":\ ?\"NotFound\" ]]; }

# eventually COMMAND...: polls until it succeeds. The deadline is for a loaded machine, and only a failure reaches it.
eventually() {
  local deadline=$((SECONDS + ${UNWEDGE_CLUSTER_PATIENCE:-120}))
  until "$@"; do
    if ((SECONDS >= deadline)); then
      echo "this never came true: $*" >&2
      return 1
    fi
    sleep 0.25
  done
}
