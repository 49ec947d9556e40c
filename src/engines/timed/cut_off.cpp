#include "engines/timed/cut_off.h"

#include <utility>

namespace unwedge::timed {
namespace {

class Retreat {
 public:
  Retreat(const Reach& reach, bool accelerates)
      : places_(reach.places()),
        accelerates_(accelerates),
        tree_(places_, Direction::Backwards),
        charge_(places_.budget()),
        left_(places_.size()),
        is_total_(places_.size()) {
    for (const StateId place : left_.ids()) {
      for (const NodeId id : reach.tree().at(place)) {
        charge_.add(reach.tree()[id].zone.bytes());
        left_[place].add(reach.tree()[id].zone, reach.tree()[id].zone);
        is_total_[place] = true;
      }
    }
  }

  CutOff from(const Moments& target) {
    for (const StateId place : target.ids()) {
      for (const Zone& zone : target[place]) enter({place, zone});
    }
    while (const std::optional<NodeId> id = tree_.take()) {
      for (const Move* move : places_[tree_[*id].place].arrivals) {
        if (move->is_own && !left_[move->from].empty()) go_back(*id, *move);
      }
    }
    CutOff cut_off{{}, is_total_};
    for (Shelf<Zone>& left : left_) cut_off.moments.add(std::exchange(left, {}).items());
    return cut_off;
  }

 private:
  void go_back(NodeId id, const Move& move) {
    Zone entry = tree_[id].zone;
    for (Clock clock = 1; clock < entry.clocks(); ++clock) {
      if (move.sources[clock] == 0 && !entry.keep_between(clock, 0, 0)) return;
    }
    Zone ready = entry.carried(move.targets);
    for (Clock clock = 1; clock < ready.clocks(); ++clock) {
      if (move.targets[clock] == 0) ready.forget(clock);
    }
    const Place& place = places_[move.from];
    if (place.keep_timely(ready) && place.keep_ready(move, ready))
      enter({move.from, std::move(ready), id, &move});
  }

  void enter(Node node) {
    node.zone.rewind();
    Shelf<Zone>& left = left_[node.place];
    std::vector<Zone> rest;
    std::size_t met = 0;
    left.erase_near(node.zone, [&](const Zone& zone) {
      const bool meets = zone.subtract(node.zone, rest);
      met += meets ? 1 : 0;
      return meets;
    });
    if (met == 0) return;
    places_.budget().check_time();
    if (rest.size() > met) charge_.add((rest.size() - met) * node.zone.bytes());
    for (const Zone& zone : rest) left.add(zone, zone);
    is_total_[node.place] = false;
    if (left.empty()) {
      tree_.add({node.place, places_[node.place].whole()}, true);
      return;
    }
    const bool is_loop = node.loop != nullptr;
    const NodeId id = tree_.add(std::move(node), is_loop);
    if (!accelerates_ || is_loop) return;
    if (std::optional<Node> all = tree_.further_rounds(id)) enter(std::move(*all));
  }

  const Places& places_;
  bool accelerates_;
  ZoneTree tree_;
  Charge charge_;
  Table<StateId, Shelf<Zone>> left_;
  Table<StateId, bool> is_total_;
};

}  // namespace

CutOff cut_off_from(const Moments& target, const Reach& reach, bool accelerates) {
  return Retreat(reach, accelerates).from(target);
}

}  // namespace unwedge::timed
