#include "commands/conform/timeline.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace unwedge::conform {
namespace {

/// Delays are in nanoseconds, which cannot count every span between two timestamps.
constexpr Time kLongestSilence = std::chrono::years(200);

std::vector<Event> silences_in(std::span<const Observation> observations, Time end, Time patience) {
  std::vector<const Observation*> writes;
  for (const Observation& seen : observations) {
    if (!seen.is_answer()) writes.push_back(&seen);
  }
  std::ranges::stable_sort(writes, {}, [](const Observation* seen) { return seen->request.received; });
  std::vector<Event> silences;
  const Observation* last = nullptr;
  for (std::size_t index = 0; index < writes.size(); ++index) {
    if (last == nullptr || writes[index]->request.finished > last->request.finished) last = writes[index];
    const Time next = index + 1 < writes.size() ? writes[index + 1]->request.received : end;
    const Time length = std::min(next - last->request.finished, kLongestSilence);
    const Time middle = last->request.finished + length / 2;
    if (length > patience) silences.push_back({nullptr, middle, middle, length, last});
  }
  return silences;
}

}  // namespace

Timeline::Timeline(std::span<const Observation> observations, Time end, Time skew, Time patience)
    : skew_(skew) {
  // An object's statuses keep their order, but say nothing of when the cause of a refusal held.
  std::map<std::tuple<ObjectId, bool, bool, Time>, std::vector<Event>> by_object;
  for (const Observation& seen : observations) {
    const bool is_refusal = !seen.request.succeeded();
    by_object[{seen.object, seen.is_answer(), is_refusal, is_refusal ? seen.lag : Time()}].push_back(
        {&seen, seen.request.received - seen.lag, seen.request.finished});
  }
  for (auto& entry : by_object) lanes_.push_back(std::move(entry.second));
  lanes_.push_back(silences_in(observations, end, patience));
  for (std::vector<Event>& lane : lanes_) {
    size_ += lane.size();
    // What comes before another event has happened by the time that one has, so some lane is always ready.
    Time limit = Time::max();
    for (Event& event : std::views::reverse(lane)) {
      limit = event.latest = std::min(limit, event.latest);
      event.earliest = std::min(event.earliest, limit);
    }
  }
}

std::vector<std::size_t> Timeline::ready(const LaneCounts& progress) const {
  std::vector<std::size_t> lanes;
  for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
    if (progress[lane] < lanes_[lane].size()) lanes.push_back(lane);
  }
  if (lanes.empty()) return lanes;
  std::ranges::stable_sort(lanes, {}, [&](std::size_t lane) { return next(progress, lane).latest; });
  const Event& urgent = next(progress, lanes.front());
  std::erase_if(lanes, [&](std::size_t lane) {
    const Event& event = next(progress, lane);
    return event.earliest >
           urgent.latest + (event.seen != nullptr && urgent.seen != nullptr ? skew_ : Time());
  });
  return lanes;
}

Snapshot snapshot_after(const AuditView& view, Snapshot snapshot, const Observation& seen) {
  for (std::size_t index = 0; index < seen.fields.size(); ++index) {
    if (seen.fields[index]) snapshot[view.objects[seen.object].fields[index]] = *seen.fields[index];
  }
  return snapshot;
}

}  // namespace unwedge::conform
