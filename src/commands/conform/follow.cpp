#include "commands/conform/follow.h"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace unwedge::conform {

class Follower::Gathering {
 public:
  explicit Gathering(Follower& follower) : follower_(follower), places_(&follower.moves_.budget()) {}

  void add(const Visit& visit) {
    const auto [known, is_new] = places_.try_emplace(visit.place, follower_.visits_.size());
    if (!is_new && visit.from) follower_.other_ways_.emplace_back(known->second, *visit.from);
    if (!is_new) return;
    ids.push_back(known->second);
    follower_.visits_.push_back(visit);
  }

  /// Offers each move of each visit to `take`, which may add more.
  template <class Take>
  void spread(Take take) {
    for (std::size_t done = 0; done < ids.size();) {
      const VisitId id = ids[done++];
      const PlaceId place = follower_.visit(id).place;
      for (const Move& move : follower_.moves_.from(place)) take(id, place, move);
    }
  }

  std::vector<VisitId> ids;

 private:
  Follower& follower_;
  std::pmr::unordered_map<PlaceId, VisitId> places_;
};

Follower::Follower(Moves& moves, const Timeline& timeline, const std::vector<PlaceId>& starts, Time patience)
    : moves_(moves),
      timeline_(timeline),
      patience_(patience),
      charge_(moves.budget()),
      visits_(&moves.budget()),
      other_ways_(&moves.budget()) {
  std::map<Moment, Gathering> gathered;
  for (const PlaceId place : starts)
    gathered.try_emplace({timeline.start(), moves.picture(place)}, *this).first->second.add({place});
  close_level(gathered);
  for (std::size_t count = 0; count < level_visits_.size() && !reached_end(); ++count) advance();
  look_back();
}

void Follower::look_back() {
  std::ranges::sort(other_ways_);
  std::vector<bool> leads_on(visits_.size());
  for (std::vector<VisitId> work = level_visits_.back(); !work.empty();) {
    const VisitId id = work.back();
    work.pop_back();
    if (leads_on[id.index]) continue;
    leads_on[id.index] = true;
    if (visit(id).from) work.push_back(*visit(id).from);
    for (const auto& way : std::ranges::equal_range(other_ways_, id, {}, &std::pair<VisitId, VisitId>::first))
      work.push_back(way.second);
  }
  for (const std::vector<VisitId>& visits : level_visits_) {
    std::set<PlaceId> places;
    for (const VisitId id : visits) {
      if (leads_on[id.index]) places.insert(visit(id).place);
    }
    levels_.emplace_back(places.begin(), places.end());
  }
}

void Follower::advance() {
  std::map<Moment, Gathering> gathered;
  for (const auto& [before, from] : last_) {
    for (const std::size_t lane : timeline_.ready(before.progress)) {
      moves_.budget().check_time();
      const Event& event = timeline_.next(before.progress, lane);
      Moment after = before;
      ++after.progress[lane];
      if (event.seen != nullptr) after.picture = picture_after(moves_.view(), before.picture, *event.seen);
      Gathering& into = gathered.try_emplace(after, *this).first->second;
      if (event.seen == nullptr) {
        pass_silence(before, event, from, into);
      } else if (event.seen->is_answer()) {
        pass_answer(event, from, into);
      } else {
        pass_write(before, after.picture, event, from, into);
      }
    }
  }
  close_level(gathered);
}

void Follower::close_level(std::map<Moment, Gathering>& gathered) {
  Level level;
  std::vector<VisitId> visits;
  for (auto& entry : gathered) {
    Gathering& gathering = entry.second;
    gathering.spread([&](VisitId from, PlaceId, const Move& move) {
      if (move.is_silent) gathering.add({move.to, from, move.step});
    });
    visits.insert(visits.end(), gathering.ids.begin(), gathering.ids.end());
    if (!gathering.ids.empty()) level.emplace(entry.first, std::move(gathering.ids));
  }
  if (level.empty()) return;
  charge_.add(visits.size() * (sizeof(VisitId) + sizeof(PlaceId)));
  level_visits_.push_back(std::move(visits));
  last_ = std::move(level);
}

bool Follower::may_send(StepId step, const Observation& seen) const {
  if (moves_.system().steps[step].kind == Step::Kind::Remedy && !seen.request.is_by_person()) return false;
  const std::vector<std::size_t>& declared = moves_.writes_of(step);
  return declared.empty() || std::ranges::find_first_of(declared, seen.writes) != declared.end();
}

void Follower::pass_write(const Moment& before, const Picture& after, const Event& event,
                          const std::vector<VisitId>& from, Gathering& into) {
  const Observation& seen = *event.seen;
  std::vector<FieldId> written = moves_.view().objects[seen.object].fields;
  std::erase_if(written, [&](FieldId field) { return before.picture[field] == after[field]; });
  const bool needs_step = written.empty() && std::ranges::any_of(seen.writes, [&](std::size_t index) {
                            return moves_.view().writes[index].object.has_value();
                          });
  const auto is_explained = [&](PlaceId place) {
    return std::ranges::all_of(written,
                               [&](FieldId field) { return moves_.picture(place)[field] == after[field]; });
  };
  // It brings about a part of the write, and takes back neither another part nor what an earlier step owes.
  const auto is_progress = [&](PlaceId place, const Move& move) {
    const auto is_untouched = [&](FieldId field) {
      return moves_.picture(place)[field] == before.picture[field];
    };
    return std::ranges::find_first_of(move.changes, written) != move.changes.end() &&
           std::ranges::all_of(move.changes, is_untouched);
  };

  // One write may stand for several steps, as when a kubelet reports that a pod has both started and ended.
  Gathering midway(*this);
  const auto arrive = [&](const Visit& next) { (is_explained(next.place) ? into : midway).add(next); };
  const auto try_move = [&](VisitId id, PlaceId place, const Move& move) {
    if (move.is_silent || !may_send(move.step, seen)) return;
    if (needs_step ? move.changes.empty() : is_progress(place, move))
      arrive({move.to, id, move.step, &event});
  };
  for (const VisitId id : from) {
    const PlaceId place = visit(id).place;
    if (!needs_step && is_explained(place)) {
      into.add({place, id, std::nullopt, &event});
    } else {
      for (const Move& move : moves_.from(place)) try_move(id, place, move);
    }
  }
  midway.spread([&](VisitId id, PlaceId place, const Move& move) {
    if (move.is_silent) midway.add({move.to, id, move.step});
    try_move(id, place, move);
  });
}

void Follower::pass_answer(const Event& event, const std::vector<VisitId>& from, Gathering& into) {
  for (const VisitId id : from) {
    const PlaceId place = visit(id).place;
    const auto is_right = [&](std::size_t index) {
      return holds(moves_.system(), moves_.view().answers[index].condition, moves_.state(place));
    };
    if (std::ranges::all_of(event.seen->answers, is_right)) into.add({place, id, std::nullopt, &event});
  }
}

bool Follower::is_due(const Move& move, Time silence) const {
  const System& system = moves_.system();
  const Step& step = system.steps[move.step];
  if (!step.is_own() || system.delay_of(step).latest >= silence - patience_) return false;
  // Nobody can say how long a person waits, and a step of the file itself, or with no writer, may be a
  // person's.
  if (move.is_silent) return step.instance != InstanceId();
  return std::ranges::any_of(moves_.writes_of(move.step), [&](std::size_t index) {
    return moves_.view().writes[index].request.names_writer();
  });
}

void Follower::pass_silence(const Moment& before, const Event& event, const std::vector<VisitId>& from,
                            Gathering& into) {
  // The system could have stayed in a state only if its due steps lead to no write from there.
  std::map<PlaceId, std::vector<PlaceId>> sources;
  std::vector<PlaceId> work;
  for (const VisitId id : from) {
    const PlaceId place = visit(id).place;
    for (const Move& move : moves_.from(place)) {
      if (is_due(move, event.silence)) (move.is_silent ? sources[move.to] : work).push_back(place);
    }
  }
  std::set<PlaceId> restless;
  while (!work.empty()) {
    const PlaceId place = work.back();
    work.pop_back();
    if (restless.insert(place).second) work.insert(work.end(), sources[place].begin(), sources[place].end());
  }
  for (const VisitId id : from) {
    const PlaceId place = visit(id).place;
    if (!restless.contains(place) && moves_.picture(place) == before.picture)
      into.add({place, id, std::nullopt, &event});
  }
}

std::vector<Visit> Follower::way_to(VisitId id) const {
  std::vector<Visit> way{visit(id)};
  while (way.back().from) way.push_back(visit(*way.back().from));
  std::ranges::reverse(way);
  return way;
}

}  // namespace unwedge::conform
