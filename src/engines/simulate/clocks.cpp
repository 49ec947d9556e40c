#include "engines/simulate/clocks.h"

#include <algorithm>

#include "engines/simulate/portable_math.h"

namespace unwedge::simulate {
namespace {

inline bool rings_before(const Clocks::Timer& a, const Clocks::Timer& b) {
  return a.due != b.due ? a.due < b.due : a.rank < b.rank;
}

}  // namespace

void Clocks::reset(const Random& random) {
  random_ = random;
  steps_ = Table<StepId, StepClock>(plan_.steps.size());
  timers_.clear();
  for (Group& group : groups_) {
    group.members.clear();
    group.undrawn = 0;
    group.is_open = false;
    group.pick = random_.unit();
  }
}

void Clocks::set_ready(StepId step, bool is_ready, Instant now) {
  if (steps_[step].is_ready == is_ready) return;
  if (is_ready) {
    join(step, now);
  } else {
    leave(step);
  }
}

void Clocks::set_gate(GateId gate, bool is_open, Instant now) {
  for (const GroupId id : plan_.gates[gate].groups) {
    Group& group = groups_[id];
    if (group.is_open == is_open) return;
    group.is_open = is_open;
    if (is_open) {
      group.undrawn = static_cast<std::uint32_t>(group.members.size());
      group.opened = now;
      group.above_leader = 1;
      draw_leader(id);
    } else {
      for (const StepId drawn : std::span(group.members).subspan(group.undrawn)) remove_alarm(drawn);
      group.undrawn = 0;
    }
  }
}

void Clocks::fire(StepId step) {
  leave(step);
  if (steps_[step].attempt < plan_.steps[step].last_attempt) ++steps_[step].attempt;
}

bool Clocks::has_own_step() const {
  return std::ranges::any_of(timers_, [&](const Timer& timer) { return plan_.steps[timer.step].is_own; });
}

void Clocks::join(StepId step, Instant now) {
  const PlannedStep& planned = plan_.steps[step];
  StepClock& clock = steps_[step];
  clock.is_ready = true;
  if (planned.group != kNoGroup) {
    Group& group = groups_[GroupId(planned.group.index + clock.attempt)];
    clock.seat = static_cast<std::uint32_t>(group.members.size());
    group.members.push_back(step);
    if (!group.is_open) return;
  }
  const double rank = random_.unit();
  add_alarm(
      {now.time + plan_.distributions[planned.distribution + clock.attempt].at(rank), rank, step, now.event});
}

void Clocks::leave(StepId step) {
  StepClock& clock = steps_[step];
  clock.is_ready = false;
  if (clock.timer != kNowhere) remove_alarm(step);
  if (plan_.steps[step].group == kNoGroup) return;
  const GroupId id(plan_.steps[step].group.index + clock.attempt);
  Group& group = groups_[id];
  if (clock.seat < group.undrawn) swap_seats(group, clock.seat, --group.undrawn);
  swap_seats(group, clock.seat, static_cast<std::uint32_t>(group.members.size() - 1));
  group.members.pop_back();
  if (step == group.leader) draw_leader(id);
}

void Clocks::draw_leader(GroupId id) {
  Group& group = groups_[id];
  if (group.undrawn == 0) return;
  // The greatest of n uniform draws is distributed as the nth root of one.
  group.above_leader *= portable_exp(portable_log(random_.unit()) / group.undrawn);
  const auto seat = static_cast<std::uint32_t>(std::exchange(group.pick, random_.unit()) * group.undrawn);
  swap_seats(group, seat, --group.undrawn);
  group.leader = group.members[group.undrawn];
  constexpr std::uint32_t kLargeGroup = 64;
  if (group.undrawn >= kLargeGroup)
    hint_ = group.members[static_cast<std::uint32_t>(group.pick * group.undrawn)];
  const double rank = std::max(0., 1 - group.above_leader);
  add_alarm({group.opened.time + plan_.distributions[plan_.group_distributions[id]].at(rank), rank,
             group.leader, group.opened.event});
}

inline void Clocks::swap_seats(Group& group, std::uint32_t first, std::uint32_t second) {
  std::swap(group.members[first], group.members[second]);
  steps_[group.members[first]].seat = first;
  steps_[group.members[second]].seat = second;
}

inline void Clocks::add_alarm(const Timer& timer) {
  timers_.emplace_back();
  place(static_cast<std::uint32_t>(timers_.size() - 1), timer);
}

inline void Clocks::remove_alarm(StepId step) {
  const std::uint32_t hole = std::exchange(steps_[step].timer, kNowhere);
  const Timer last = timers_.back();
  timers_.pop_back();
  if (hole < timers_.size()) place(hole, last);
}

void Clocks::place(std::uint32_t hole, const Timer& timer) {
  const auto fill_from = [&](std::uint32_t other) {
    timers_[hole] = timers_[other];
    steps_[timers_[hole].step].timer = hole;
    hole = other;
  };
  while (hole > 0 && rings_before(timer, timers_[(hole - 1) / 2])) fill_from((hole - 1) / 2);
  for (std::uint32_t child = 2 * hole + 1; child < timers_.size(); child = 2 * hole + 1) {
    if (child + 1 < timers_.size() && rings_before(timers_[child + 1], timers_[child])) ++child;
    if (!rings_before(timers_[child], timer)) break;
    fill_from(child);
  }
  timers_[hole] = timer;
  steps_[timer.step].timer = hole;
}

}  // namespace unwedge::simulate
