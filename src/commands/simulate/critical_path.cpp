#include "commands/simulate/critical_path.h"

#include <algorithm>

#include "commands/simulate/result.h"

namespace unwedge::simulate {

void add_waits(const std::vector<Event>& log, EventId last, Table<StepId, std::uint64_t>& waited) {
  EventId news;
  for (EventId at = last; at.index > 0;) {
    const Event& event = log[at.index];
    news = news < at ? std::max(news, event.news) : event.news;
    const EventId before = news > event.cause && log[event.cause.index].is_polling ? news : event.cause;
    waited[event.step] = capped_sum(waited[event.step], event.time / 1000 - log[before.index].time / 1000);
    at = before;
  }
}

}  // namespace unwedge::simulate
