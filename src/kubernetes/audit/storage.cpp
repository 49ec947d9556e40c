#include "kubernetes/audit/storage.h"

#include "kubernetes/audit/pattern.h"
#include "kubernetes/audit/status_patch.h"

namespace unwedge::kubernetes::audit {
namespace {

bool is_terminating(const Body& object) {
  return object["metadata"]["deletionTimestamp"].has_content();
}

/// Only a pod that is on a node, and has not ended, gets time to stop.
std::string grace_for(const Write& write, const Body& object) {
  if (write.request.resource != "pods") return "0";
  const Body& node = object["spec"]["nodeName"];
  if ((node.is_known() && !node.has_content()) || matches("Succeeded|Failed", object["status"]["phase"].text))
    return "0";
  for (const Body* grace :
       {&write.options["gracePeriodSeconds"], &object["spec"]["terminationGracePeriodSeconds"]}) {
    if (grace->has_content()) return grace->text;
  }
  return "30";
}

void begin_deletion(const Write& write, Body& object) {
  if (is_terminating(object) && write.options["gracePeriodSeconds"].text != "0") return;
  std::string grace = grace_for(write, object);
  Body& metadata = object.at("metadata");
  metadata.set("deletionTimestamp", time_text(write.request.finished));
  metadata.set("deletionGracePeriodSeconds", std::move(grace));
  const std::string& policy = write.options["propagationPolicy"].text;
  if (!matches("Foreground|Orphan", policy)) return;
  Body& finalizers = metadata.at("finalizers");
  finalizers.kind = Body::Kind::List;
  finalizers.items.push_back({Body::Kind::Scalar, policy == "Orphan" ? "orphan" : "foregroundDeletion"});
}

void take_response(const Body& response, Body& object) {
  // A write that was stored just before an eviction may be logged after it, and a deletion is never undone.
  const Body before = object["metadata"];
  if (response.is_partial || response["kind"].text == "PartialObjectMetadata") {
    object.set("metadata", response["metadata"]);
  } else {
    object = response;
  }
  if (is_terminating(object) || !before["deletionTimestamp"].has_content()) return;
  for (const char* member : {"deletionTimestamp", "deletionGracePeriodSeconds"})
    object.at("metadata").set(member, before[member]);
}

}  // namespace

bool is_released(const Body& object) {
  const Body& metadata = object["metadata"];
  return is_terminating(object) && matches("|0", metadata["deletionGracePeriodSeconds"].text) &&
         metadata["finalizers"].is_known() && !metadata["finalizers"].has_content() &&
         !object["spec"]["finalizers"].has_content();
}

bool store(const Write& write, Body& object) {
  if (write.kind == Write::Kind::Removed) return false;
  if (write.kind == Write::Kind::Binding) object.at("spec").set("nodeName", write.options["target"]["name"]);
  if (write.kind == Write::Kind::Reported) patch_status(write.options, object);
  if (write.kind == Write::Kind::Deleting) {
    if (!object.is_known() && write.response.has_content()) take_response(write.response, object);
    begin_deletion(write, object);
  }
  if (write.kind == Write::Kind::Stored) {
    take_response(write.response, object);
    // An object that goes at once is returned as it was.
    if (write.request.verb == "delete" && !is_terminating(object)) return false;
  }
  return !is_released(object);
}

}  // namespace unwedge::kubernetes::audit
