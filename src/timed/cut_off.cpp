#include "timed/cut_off.h"

namespace unwedge::timed {
namespace {

class Retreat {
 public:
  Retreat(const Reach& reach, bool accelerates)
      : places_(reach.places()),
        accelerates_(accelerates),
        tree_(places_, Direction::Backwards),
        charge_(places_.budget()),
        left_{Moments(places_.size()), Table<StateId, bool>(places_.size())} {
    for (const StateId place : left_.moments.ids()) {
      for (const NodeId id : reach.tree().at(place)) {
        charge_.add(reach.tree()[id].zone.bytes());
        left_.moments[place].push_back(reach.tree()[id].zone);
        left_.is_total[place] = true;
      }
    }
  }

  CutOff from(const Moments& target) {
    for (const StateId place : target.ids()) {
      for (const Zone& zone : target[place]) enter({place, zone});
    }
    while (const std::optional<NodeId> id = tree_.take()) {
      for (const Move* move : places_[tree_[*id].place].arrivals) {
        if (move->is_own && !left_.moments[move->from].empty()) go_back(*id, *move);
      }
    }
    return std::move(left_);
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
    std::vector<Zone>& left = left_.moments[node.place];
    if (left.empty() || tree_.covers(node.place, node.zone)) return;
    std::vector<Zone> rest;
    bool is_news = false;
    for (const Zone& zone : left) is_news = zone.subtract(node.zone, rest) || is_news;
    if (!is_news) return;
    places_.budget().check_time();
    if (rest.size() > left.size()) charge_.add((rest.size() - left.size()) * node.zone.bytes());
    left = std::move(rest);
    left_.is_total[node.place] = false;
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
  CutOff left_;
};

}  // namespace

CutOff cut_off_from(const Moments& target, const Reach& reach, bool accelerates) {
  return Retreat(reach, accelerates).from(target);
}

}  // namespace unwedge::timed
