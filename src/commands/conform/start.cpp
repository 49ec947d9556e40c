#include "commands/conform/start.h"

#include <algorithm>

namespace unwedge::conform {
namespace {

std::size_t least_set_up(const Moves& moves, const std::vector<PlaceId>& initial,
                         std::span<const Observation> observations, std::optional<Time> since) {
  std::size_t count = 0;
  for (std::size_t index = 0; index < observations.size(); ++index) {
    const Observation& seen = observations[index];
    const std::optional<FieldId> presence = moves.view().objects[seen.object].presence;
    const auto has_it = [&](PlaceId place) { return !presence || moves.picture(place)[*presence]; };
    if ((seen.is_first_creation && std::ranges::all_of(initial, has_it)) ||
        (since && seen.request.finished < *since)) {
      count = index + 1;
    }
  }
  return count;
}

}  // namespace

Start find_start(Moves& moves, std::span<const Observation> observations, std::optional<Time> since) {
  std::vector<PlaceId> initial;
  for_each_initial_state(moves.system(), [&](const State& state) {
    initial.push_back(moves.add(state));
    return true;
  });
  std::vector<Picture> logged;
  logged.reserve(initial.size());
  for (const PlaceId place : initial) logged.push_back(moves.picture(place));

  const std::size_t least = least_set_up(moves, initial, observations, since);
  for (Start start;; ++start.set_up) {
    for (std::size_t index = 0; index < initial.size() && start.set_up >= least; ++index) {
      std::vector<std::string> lacks =
          differences(moves.system(), logged[index], moves.picture(initial[index]));
      if (lacks.empty()) {
        start.places.push_back(initial[index]);
      } else if (start.lacks.empty() || lacks.size() < start.lacks.size()) {
        start.lacks = std::move(lacks);
      }
    }
    if (!start.places.empty() || start.set_up == observations.size()) return start;
    for (Picture& picture : logged)
      picture = picture_after(moves.view(), picture, observations[start.set_up]);
  }
}

}  // namespace unwedge::conform
