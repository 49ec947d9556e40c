# shellcheck shell=bash
# A stand-in for the teardown of Kernel Module Management 2.4 to 2.6, for the Module `gpu` on one node. Each function is
# one pass of a reconciler: it reads the cluster, and writes as stand-in-operator. The test chooses who runs when, and
# defines what the pods run: `kmm_plugin FIELDS` prints the DaemonSet gpu-device-plugin, and `kmm_unloader FIELDS` a spec.

# kmm_install NAMESPACE NODE [merged]: the module is loaded, and its device plugin runs and holds the device open.
# With `merged`, the plugin also needs the target label of KMM's pull request 1274.
kmm_install() {
  ready_label=kmm.node.kubernetes.io/$1.gpu.ready
  target_label=kmm.node.kubernetes.io/$1.gpu.device-plugin-target
  nmc_label=beta.kmm.node.kubernetes.io/$1.gpu
  kmm_node=/api/v1/nodes/$2
  nmc=/apis/kmm.sigs.x-k8s.io/v1beta1/nodemodulesconfigs/$2
  unloader=kmm-worker-$2-gpu
  unloader_path=/api/v1/namespaces/$1/pods/$unloader
  local labels="\"$ready_label\": \"\"${3:+, \"$target_label\": \"\"}"
  local entries="{\"modules\": [{\"namespace\": \"$1\", \"name\": \"gpu\", \"config\": {\"containerImage\": \"gpu:v1\"}}]}"

  {
    manifest kmm.sigs.x-k8s.io/v1beta1 NodeModulesConfig "$2" \
      "labels: {$nmc_label.module-configured: '', $nmc_label.module-in-use: ''}" "spec: $entries"
    kmm_plugin "nodeSelector: {$labels}"
  } | create_as operator
  remove_afterwards "$nmc"
  kmm_write PATCH "$nmc/status" "{\"status\": $entries}"
  kmm_write PATCH "$kmm_node" "{\"metadata\": {\"labels\": {$labels}}}"
  ready gpu-device-plugin
}

kmm_write() { api operator "$@" >/dev/null; }
kmm_unlabel() { kmm_write PATCH "$1" "{\"metadata\": {\"labels\": {\"$2\": null}}}"; }

# KMM looks at taints, and not at spec.unschedulable.
kmm_sees_taint() { is "$kmm_node" '.spec.taints | length > 0'; }
kmm_has_entry() { is "$nmc" ".$1.modules | length > 0"; }
has_label() { is "$1" ".metadata.labels // {} | has(\"$2\")"; }

kmm_module_pass() {
  if kmm_sees_taint && kmm_has_entry spec; then
    kmm_write PATCH "$nmc" \
      "{\"metadata\": {\"labels\": {\"$nmc_label.module-configured\": null}}, \"spec\": {\"modules\": null}}"
  fi
}

kmm_plugin_pass() {
  if kmm_sees_taint && has_label "$kmm_node" "$target_label"; then kmm_unlabel "$kmm_node" "$target_label"; fi
}

kmm_create_unloader() {
  local prefix=kmm.node.kubernetes.io
  manifest v1 Pod "$unloader" "labels: {$prefix/worker-action: Unload, $prefix/module.name: gpu},
    finalizers: [$prefix/nodemodulesconfig-reconciler], $(owned_by "$nmc")" \
    "spec: $(kmm_unloader "nodeName: ${kmm_node##*/}, restartPolicy: OnFailure")" |
    create_as operator
}

kmm_nmc_pass() {
  if is "$unloader_path" '.status.phase == "Succeeded"'; then
    kmm_write PATCH "$nmc/status" '{"status": {"modules": null}}'
    release "$unloader_path"
    kmm_write DELETE "$unloader_path"
  fi

  if kmm_has_entry spec; then
    # The fast path, which only a spec entry leads to. That is the bug.
    if kmm_sees_taint && has_label "$kmm_node" "$ready_label"; then kmm_unlabel "$kmm_node" "$ready_label"; fi
  elif kmm_has_entry status; then
    if gone "$unloader_path"; then kmm_create_unloader; fi
  else
    if has_label "$nmc" "$nmc_label.module-in-use"; then kmm_unlabel "$nmc" "$nmc_label.module-in-use"; fi
    if has_label "$kmm_node" "$ready_label"; then kmm_unlabel "$kmm_node" "$ready_label"; fi
  fi
}
