#include "explain/window/timetable.h"

#include <algorithm>

namespace unwedge::smt {
namespace {

constexpr unsigned kWorkForEachQuery = 1'000'000;

}  // namespace

Timetable::Timetable(Session& session, const System& system, const Ordering& ordering)
    : session_(session),
      system_(system),
      ordering_(ordering),
      solver_(session.context(), z3::solver::simple()) {
  z3::context& context = session.context();
  z3::params params(context);
  params.set("ctrl_c", false);
  params.set("rlimit", kWorkForEachQuery);
  solver_.set(params);

  const z3::expr last = context.int_const("last");
  for (const std::vector<Event>& earlier : ordering.after) {
    const z3::expr time = context.constant(context.int_symbol(unknowns_++), context.int_sort());
    solver_.add(time >= 0);
    solver_.add(time <= last);
    for (const Event event : earlier) solver_.add(times_[event] <= time);
    times_.push_back(time);
  }
  for (const EnabledInterval& stretch : ordering.stretches) {
    starts_.push_back(start_of(stretch));
    ends_.push_back(stretch.end ? times_[*stretch.end] : last);
    const z3::expr length = ends_.back() - starts_.back();
    if (stretch.fires && stretch.bounds.earliest > 0) {
      bounds_.push_back({assumption_of(length >= context.int_val(stretch.bounds.earliest)), &stretch, false});
    }
    if (const timed::Ticks most = stretch.fires ? stretch.bounds.latest : stretch.bounds.limit();
        most != timed::kForever) {
      bounds_.push_back({assumption_of(length <= context.int_val(most)), &stretch, true});
    }
  }
}

z3::expr Timetable::start_of(const EnabledInterval& stretch) {
  z3::context& context = session_.context();
  // A cause that comes before another in any case cannot be the latest.
  std::vector<bool> is_earlier(times_.size());
  std::optional<z3::expr> start;
  for (Event event = times_.size(); event-- > 0;) {
    const bool is_cause = std::ranges::count(stretch.causes, event) > 0;
    if (is_cause && !is_earlier[event]) start = start ? z3::max(*start, times_[event]) : times_[event];
    if (!is_cause && !is_earlier[event]) continue;
    for (const Event earlier : ordering_.after[event]) is_earlier[earlier] = true;
  }
  return start.value_or(context.int_val(0));
}

z3::expr Timetable::assumption_of(const z3::expr& claim) {
  z3::context& context = session_.context();
  z3::expr name = context.constant(context.int_symbol(unknowns_++), context.bool_sort());
  solver_.add(z3::implies(name, claim));
  return name;
}

bool Timetable::is_possible(const std::vector<z3::expr>& assumptions) {
  z3::expr_vector all(session_.context());
  for (const z3::expr& assumption : assumptions) all.push_back(assumption);
  const z3::check_result result = session_.check(solver_, all);
  if (result == z3::unknown) throw GaveUp();
  return result == z3::sat;
}

bool Timetable::can_keep(const std::vector<Bound>& bounds) {
  std::vector<z3::expr> assumptions;
  assumptions.reserve(bounds.size());
  for (const Bound& bound : bounds) assumptions.push_back(bound.is_kept);
  return is_possible(assumptions);
}

void Timetable::keep_whole_order() {
  for (Event event = 1; event < times_.size(); ++event) solver_.add(times_[event - 1] <= times_[event]);
}

std::optional<std::vector<timed::Ticks>> Timetable::solve() {
  if (!can_keep(bounds_)) return std::nullopt;
  const z3::model model = solver_.get_model();
  std::vector<timed::Ticks> times;
  for (const z3::expr& time : times_) {
    if (!model.eval(time, true).is_numeral_i64(times.emplace_back())) throw GaveUp();
  }
  return times;
}

Timetable::Conflict Timetable::conflict() {
  const z3::expr_vector core = solver_.unsat_core();
  std::vector<Bound> needed;
  for (const Bound& bound : bounds_) {
    for (const z3::expr& member : core) {
      if (z3::eq(member, bound.is_kept)) needed.push_back(bound);
    }
  }
  for (auto index = std::ssize(needed); index-- > 0;) {
    std::vector<Bound> others = needed;
    others.erase(others.begin() + index);
    if (!can_keep(others)) needed = std::move(others);
  }
  Conflict conflict;
  for (const Bound& bound : needed)
    (bound.is_upper ? conflict.too_quick : conflict.too_slow).push_back(bound.stretch);
  return conflict;
}

bool Timetable::allows_other_durations() {
  z3::context& context = session_.context();
  std::vector<std::pair<const Delay*, z3::expr>> fixed;
  z3::expr_vector claims(context);
  for (std::size_t index = 0; index < starts_.size(); ++index) {
    const EnabledInterval& stretch = ordering_.stretches[index];
    if (stretch.bounds.earliest != stretch.bounds.latest || stretch.bounds.latest == 0) continue;
    const Delay& delay = system_.delay_of(system_.steps[stretch.step]);
    auto same = std::ranges::find_if(
        fixed, [&](const auto& known) { return *known.first == delay && known.first->span == delay.span; });
    if (same == fixed.end()) {
      same =
          fixed.insert(same, {&delay, context.constant(context.int_symbol(unknowns_++), context.int_sort())});
      claims.push_back(same->second > 0);
    }
    const z3::expr length = ends_[index] - starts_[index];
    if (stretch.fires) claims.push_back(length >= same->second);
    if (stretch.fires || stretch.bounds.is_forced) claims.push_back(length <= same->second);
  }
  return is_possible({assumption_of(z3::mk_and(claims))});
}

std::int64_t Timetable::least_seconds(std::size_t stretch, timed::Ticks unless) {
  constexpr timed::Ticks kSecond = 1'000'000'000;
  const auto can_be_under = [&](timed::Ticks length) {
    std::vector<Bound> bounds = bounds_;
    bounds.push_back({assumption_of(ends_[stretch] - starts_[stretch] < session_.context().int_val(length))});
    return can_keep(bounds);
  };
  if (can_be_under(unless)) return 0;
  std::int64_t least = unless / kSecond;
  for (std::int64_t most = ordering_.stretches[stretch].bounds.latest / kSecond; least < most;) {
    const std::int64_t middle = (least + most + 1) / 2;
    if (can_be_under(middle * kSecond)) {
      most = middle - 1;
    } else {
      least = middle;
    }
  }
  return least;
}

bool Timetable::encloses(std::size_t outer, std::size_t inner) {
  return !is_possible({assumption_of(starts_[inner] < starts_[outer] || ends_[outer] < ends_[inner])});
}

}  // namespace unwedge::smt
