#include "kubernetes/audit/reorder.h"

#include <algorithm>

#include "kubernetes/audit/status_patch.h"
#include "kubernetes/audit/storage.h"

namespace unwedge::kubernetes::audit {
namespace {

constexpr std::size_t kMostQueued = 256;
constexpr std::size_t kMostQueuedBytes = std::size_t{4} << 20;

bool have_one_target(const Request& a, const Request& b) {
  return a.name == b.name && a.in_namespace == b.in_namespace && a.resource == b.resource;
}

/// A report that has no response has no version either.
bool includes_report(const Write& stored, const Write& report) {
  Body patched = stored.response;
  patch_status(report.options, patched);
  return patched == stored.response;
}

/// Of two writes to one object, `late` finished second.
bool was_stored_before(const Write& late, const Write& early) {
  if (late.request.received > early.request.finished) return false;
  if (early.kind == Write::Kind::Removed)
    return late.kind != Write::Kind::Failed && !late.request.is_creation();
  if (late.request.is_creation() && early.kind == Write::Kind::Binding) return true;
  if (early.kind == Write::Kind::Reported)
    return late.kind == Write::Kind::Stored && !includes_report(late, early);
  if (early.kind != Write::Kind::Stored) return false;
  if (late.kind == Write::Kind::Reported) return includes_report(early, late);
  if (late.kind == Write::Kind::Deleting)
    return early.response["metadata"]["deletionTimestamp"].has_content();
  if (late.kind == Write::Kind::Binding) return early.response["spec"]["nodeName"].has_content();
  if (late.version == 0) return false;
  // The write that releases an object stores nothing, so it has the version of the write before it.
  if (late.version == early.version) return is_released(early.response) && !is_released(late.response);
  return late.version < early.version;
}

}  // namespace

void ReorderBuffer::add(Write write) {
  const auto same_time = std::ranges::equal_range(
      queue_, write.request.finished, {}, [](const Write& queued) { return queued.request.finished; });
  const bool is_repeated = std::ranges::any_of(same_time, [&](const Write& queued) {
    const Request& a = queued.request;
    const Request& b = write.request;
    return have_one_target(a, b) && queued.version == write.version &&
           std::tie(a.received, a.user, a.verb, a.subresource) ==
               std::tie(b.received, b.user, b.verb, b.subresource);
  });
  if (is_repeated) return;
  bytes_ += write.bytes;
  queue_.insert(same_time.end(), std::move(write));
  while (queue_.size() > kMostQueued || bytes_ > kMostQueuedBytes) release_one();
}

void ReorderBuffer::flush() {
  while (!queue_.empty()) release_one();
}

void ReorderBuffer::release_one() {
  auto first = queue_.begin();
  for (auto other = first + 1; other != queue_.end(); ++other) {
    if (have_one_target(other->request, first->request) && was_stored_before(*other, *first)) first = other;
  }
  Write write = std::move(*first);
  queue_.erase(first);
  bytes_ -= write.bytes;
  release_(std::move(write));
}

}  // namespace unwedge::kubernetes::audit
