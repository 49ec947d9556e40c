#!/usr/bin/env bash
# A stand-in for a CSI driver's controller plugin and attacher: each VolumeAttachment succeeds.
set -euo pipefail
# shellcheck source=tests/cluster/api.bash
source "$(dirname "$0")/../cluster/api.bash"

attachments=/apis/storage.k8s.io/v1/volumeattachments
while sleep 2; do
  for name in $(api operator GET "$attachments" | jq -r '.items[] | select(.status.attached | not).metadata.name'); do
    api operator PATCH "$attachments/$name/status" '{"status": {"attached": true}}' >/dev/null || true
  done
done
