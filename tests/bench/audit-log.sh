#!/usr/bin/env bash
# audit-log.sh MEGABYTES: prints a synthetic audit log of about that size, for tests/cluster/specs/label.uw.
# Four writes matter. One line in 200 is a report of the bound node, and the rest are about other pods and leases.
set -euo pipefail

awk -v bytes="$(($1 * 1000000))" '
function emit(user, verb, resource, subresource, space, name, body,   time, line) {
  time = sprintf("2026-01-31T%02d:%02d:%02d.%06dZ", now / 3600000000, now / 60000000 % 60, now / 1000000 % 60, now % 1000000)
  now += 100
  line = "{\"kind\":\"Event\",\"apiVersion\":\"audit.k8s.io/v1\",\"level\":\"" (body ? "RequestResponse" : "Metadata") \
    "\",\"auditID\":\"" now "\",\"stage\":\"ResponseComplete\",\"requestURI\":\"/api/v1/" resource "/" name \
    "\",\"verb\":\"" verb "\",\"user\":{\"username\":\"" user "\",\"groups\":[\"system:authenticated\"]}," \
    "\"objectRef\":{\"resource\":\"" resource "\",\"subresource\":\"" subresource "\",\"namespace\":\"" space \
    "\",\"name\":\"" name "\"},\"responseStatus\":{\"metadata\":{},\"code\":200}," (body ? "\"responseObject\":" body "," : "") \
    "\"requestReceivedTimestamp\":\"" time "\",\"stageTimestamp\":\"" time "\"}"
  print line
  written += length(line) + 1
}
function pod(metadata, phase) {
  return "{\"kind\":\"Pod\",\"metadata\":{\"resourceVersion\":\"" now "\"" metadata "},\"spec\":{\"nodeName\":\"label-1\"," \
    "\"containers\":[{\"name\":\"main\",\"env\":[" env "]}]},\"status\":{\"phase\":\"" phase "\"}}"
}
function node(labels) {
  return "{\"kind\":\"Node\",\"metadata\":{\"resourceVersion\":\"" now "\",\"labels\":{" labels "}},\"spec\":{}," \
    "\"status\":{\"conditions\":[{\"type\":\"Ready\",\"status\":\"True\"}],\"images\":[" env "]}}"
}
function noise(until, labels) {
  while (written < until) {
    if (++count % 200 == 0) emit("system:node:label-1", "patch", "nodes", "status", "", "label-1", node(labels))
    else if (count % 2) emit("system:node:other", "update", "leases", "", "kube-node-lease", "node-" count % 5000, "")
    else emit("system:node:other", "patch", "pods", "status", "label", "web-" count, pod("", "Running"))
  }
}
BEGIN {
  for (i = 0; i < 60; ++i) env = env (i ? "," : "") "{\"name\":\"SETTING_" i "\",\"value\":\"some value " i "\"}"
  deleted = ",\"deletionTimestamp\":\"2026-01-31T00:00:00Z\",\"deletionGracePeriodSeconds\":"
  noise(bytes / 2, "\"example.com/agent\":\"true\"")
  emit("admin", "patch", "nodes", "", "", "label-1", node(""))
  emit("system:serviceaccount:kube-system:daemon-set-controller", "delete", "pods", "", "label", "agent-a", pod(deleted 2, "Running"))
  noise(bytes, "")
  emit("system:node:label-1", "patch", "pods", "status", "label", "agent-a", pod(deleted 2, "Failed"))
  emit("system:node:label-1", "delete", "pods", "", "label", "agent-a", pod(deleted 0, "Failed"))
}'
