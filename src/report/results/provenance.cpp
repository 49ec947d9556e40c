#include "report/results/provenance.h"

#include <sstream>

#include "base/diagnostic.h"
#include "report/results/reproduce.h"

namespace unwedge::report {
namespace {

Text code_list(const std::vector<std::string>& names, const char* separator) {
  Text text;
  for (const std::string& name : names) text = text + (&name == &names.front() ? "" : separator) + code(name);
  return text;
}

List assumptions_of(const CheckResult& result) {
  List list;
  if (!result.description.empty()) list.items.push_back(labelled("The scenario:", result.description));
  if (!result.model.components.empty()) {
    list.items.push_back(
        {"The model uses these components of the library: " + code_list(result.model.components, ", ") +
         ". " + code("unwedge library NAME") + " says what each leaves out."});
  }
  std::vector<std::string> faults;
  faults.reserve(result.faults.size());
  for (const AllowedFault& fault : result.faults) faults.push_back(fault.name);
  list.items.push_back({faults.empty() ? "Nothing is assumed to fail."
                                       : "These faults may happen: " + code_list(faults, ", ") + "."});
  list.items.push_back(
      {result.timed ? "Each step keeps to its declared duration." : "Any step may be slow."});
  return list;
}

}  // namespace

Section provenance_section(const CheckResult& result) {
  Blocks blocks;
  if (!result.findings.empty()) {
    blocks.emplace_back(
        Paragraph{"This was found by model checking with unwedge " UNWEDGE_VERSION
                  ", which tries every ordering of a model's steps. It did not run the real code."});
    blocks.emplace_back(assumptions_of(result));
    if (!result.model.passing_settings.empty()) {
      blocks.emplace_back(
          labelled("Checked fixes:", "the spec expects a pass with " +
                                         code_list(result.model.passing_settings, ", or with ") + ". " +
                                         code("unwedge test") + " checks that."));
    }
  }
  blocks.emplace_back(Commands{{reproducing_command(result)}});
  if (const auto& sources = result.model.sources; sources && !result.findings.empty()) {
    for (std::size_t index = 0; index < sources->size(); ++index) {
      const FileId file(index);
      if (sources->is_built_in(file)) continue;
      std::string text;
      std::istringstream lines{std::string(sources->text(file))};
      for (std::string line; std::getline(lines, line);) {
        if (line.ends_with('\r')) line.pop_back();
        text += printable(line) + "\n";
      }
      blocks.emplace_back(Fold{"The spec " + sources->path(file), {CodeBlock{text}}});
    }
  }
  return {"Reproduce", std::move(blocks)};
}

}  // namespace unwedge::report
