#include "explain/story.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>

namespace unwedge {
namespace {

/// Beyond this many, only the steps that cannot be done without are kept.
constexpr std::size_t kMostStorySteps = 7;
/// What repeats in a hang is a symptom, but the loop of a starvation is the finding.
constexpr std::size_t kMostRefrainSteps = 2;
constexpr std::size_t kMostLoopSteps = 6;

using Depths = std::map<std::size_t, std::size_t>;

/// Wake-ups, tests and a cache's catching up are the machinery of a controller, and not what it does.
bool is_an_event(const TraceStep& step) {
  return step.kind != TraceStep::Kind::Test &&
         (step.role == StepRole::Written || step.role == StepRole::Refusal ||
          step.role == StepRole::Conflict);
}

std::vector<const Wait*> waits_of(const Explanation& finding) {
  std::vector<const Wait*> waits;
  for (const auto* list : {&finding.lead_in, &finding.cycle}) {
    for (const Wait& wait : *list) waits.push_back(&wait);
  }
  return waits;
}

/// The steps that the story must have.
std::set<std::size_t> pinned_steps(const Explanation& finding) {
  const std::vector<TraceStep>& trace = finding.trace;
  std::set<std::size_t> pinned;
  for (std::size_t index = 0; index < trace.size(); ++index) {
    if (trace[index].kind != TraceStep::Kind::Step && is_an_event(trace[index])) pinned.insert(index);
  }
  if (finding.point_of_no_return && finding.point_of_no_return->index)
    pinned.insert(*finding.point_of_no_return->index);
  if (finding.blame && finding.blame->index) pinned.insert(*finding.blame->index);
  if (finding.dead_end && finding.dead_end->lost_at) pinned.insert(*finding.dead_end->lost_at);
  if (finding.verdict == Verdict::Violation && !trace.empty()) pinned.insert(trace.size() - 1);
  return pinned;
}

/// The last step to change each thing that the finding names.
std::set<std::size_t> last_writers(const Explanation& finding) {
  std::set<QualifiedName> named(finding.unmet_mentions.begin(), finding.unmet_mentions.end());
  std::set<std::string> waiting;
  for (const Wait* wait : waits_of(finding)) {
    named.insert(wait->mentions.begin(), wait->mentions.end());
    waiting.insert(wait->component);
  }
  if (finding.dead_end) named.insert(finding.dead_end->mentions.begin(), finding.dead_end->mentions.end());
  std::set<std::size_t> writers;
  for (std::size_t index = finding.trace.size(); index-- > 0;) {
    const TraceStep& step = finding.trace[index];
    if (!step.is_internal && waiting.erase(step.component) > 0) writers.insert(index);
    for (const Binding& change : step.changes) {
      if (named.erase(change.path) > 0) writers.insert(index);
    }
  }
  return writers;
}

/// The steps that led to those, each with how far it is from the nearest of them.
Depths with_causes(const std::vector<TraceStep>& trace, const std::set<std::size_t>& seeds) {
  Depths depths;
  for (const std::size_t seed : seeds) depths[seed] = 0;
  for (std::size_t index = trace.size(); index-- > 0;) {
    if (seeds.empty()) depths[index] = trace.size() - index;
    if (!depths.contains(index)) continue;
    for (const std::size_t distance : trace[index].causes) {
      std::size_t& depth = depths.try_emplace(index - distance, SIZE_MAX).first->second;
      depth = std::min(depth, depths[index] + 1);
    }
  }
  return depths;
}

/// Leaves out the platform's steps that a later step of the same instance tells as a run.
void fold_runs(const std::vector<TraceStep>& trace, const std::set<std::size_t>& pinned,
               std::vector<StoryStep>& story) {
  std::map<std::string, std::size_t> ends;  // Of the runs that are being followed back, by instance.
  std::set<std::size_t> folded;
  for (std::size_t at = story.size(); at-- > 0;) {
    const TraceStep& step = trace[story[at].index];
    const auto end = ends.find(step.component);
    const bool is_part = end != ends.end() && !step.is_design && !pinned.contains(story[at].index);
    // Another run is part of this one only if nothing else comes between them.
    const bool is_next_to_it =
        at + 1 < story.size() && trace[story[at + 1].index].component == step.component;
    if (is_part && (step.run.empty() || is_next_to_it)) {
      folded.insert(story[at].index);
    } else if (!step.run.empty() && !story[at].is_fatal) {
      story[at].is_run = true;
      ends[step.component] = at;
    } else {
      ends.erase(step.component);
    }
  }
  std::erase_if(story, [&](const StoryStep& step) { return folded.contains(step.index); });
}

/// The platform's steps go before the design's, and the remoter causes before the nearer. The first step
/// stays.
void shorten(const std::vector<TraceStep>& trace, const std::set<std::size_t>& pinned, const Depths& depths,
             std::vector<StoryStep>& story) {
  const auto rank = [&](const StoryStep& step) {
    const bool may_go = !pinned.contains(step.index) && !step.is_fatal;
    return std::tuple(may_go, !trace[step.index].is_design, depths.at(step.index));
  };
  while (story.size() > kMostStorySteps) {
    const auto least = std::ranges::max_element(story.begin() + 1, story.end(), {}, rank);
    if (!std::get<0>(rank(*least))) return;
    story.erase(least);
  }
}

}  // namespace

std::vector<StoryStep> story_of(const Explanation& finding) {
  const std::vector<TraceStep>& trace = finding.trace;
  const std::set<std::size_t> pinned = pinned_steps(finding);
  std::set<std::size_t> seeds = last_writers(finding);
  seeds.insert(pinned.begin(), pinned.end());
  const Depths depths = with_causes(trace, seeds);

  std::vector<StoryStep> story;
  for (const auto& [index, depth] : depths) {
    const TraceStep& step = trace[index];
    const bool is_merged_event =
        finding.blame && finding.blame->index == index && step.role == StepRole::Sync;
    if (is_merged_event || (is_an_event(step) && (!step.is_internal || pinned.contains(index))))
      story.push_back({index});
  }
  if (const auto& point = finding.point_of_no_return; point && point->index) {
    const auto fatal = std::ranges::lower_bound(story, *point->index, {}, &StoryStep::index);
    if (fatal != story.end()) fatal->is_fatal = true;
  }
  fold_runs(trace, pinned, story);
  shorten(trace, pinned, depths, story);
  return story;
}

std::vector<std::size_t> refrain_of(const Explanation& finding) {
  std::vector<std::size_t> refrain;
  for (std::size_t index = 0; index < finding.repeats.size(); ++index) {
    const TraceStep& step = finding.repeats[index];
    // One step says enough of a loop of the platform's, such as a container's restarts.
    if (!step.is_design && !refrain.empty() && finding.repeats[refrain.back()].component == step.component)
      continue;
    if (is_an_event(step) && (!step.is_internal || step.kind == TraceStep::Kind::Refusal))
      refrain.push_back(index);
  }
  const std::size_t most = finding.verdict == Verdict::Deadlock ? kMostRefrainSteps : kMostLoopSteps;
  if (refrain.size() > most) {
    std::ranges::stable_partition(refrain,
                                  [&](std::size_t index) { return finding.repeats[index].is_design; });
    refrain.resize(most);
    std::ranges::sort(refrain);
  }
  return refrain;
}

}  // namespace unwedge
