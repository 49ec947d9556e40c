#include "report/simulation/simulation.h"

#include "report/simulation/formats.h"

namespace unwedge::report {

std::string render(const SimulationReport& report, std::string_view format) {
  if (format == "json") return simulation_json(report);
  if (format == "html") return simulation_html(report);
  return format == "text" ? simulation_text(report) : simulation_markdown(report);
}

}  // namespace unwedge::report
