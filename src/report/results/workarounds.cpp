#include "report/results/workarounds.h"

#include "report/results/phrases.h"

namespace unwedge::report {
namespace {

/// A command gets a line of its own, to copy. A sentence does not.
Block instruction_of(const StepRef& remedy) {
  if (is_command(remedy.description)) return Commands{{remedy.description}};
  return Paragraph{remedy.description.empty() ? "Do " + code(remedy.name) + "." : Text(remedy.description)};
}

Blocks workaround_blocks(const Workaround& workaround) {
  Blocks blocks{instruction_of(workaround.remedies[0])};
  if (workaround.remedies.size() > 1) {
    blocks.emplace_back(Paragraph{workaround.wait_between ? "Then, once it hangs again:" : "Then, at once:"});
    blocks.push_back(instruction_of(workaround.remedies[1]));
  }
  Text remark = "This " + effect_phrase(workaround) + ".";
  if (workaround.risk.level == Risk::Level::LastResort)
    remark = remark + " " + strong("It is a last resort.");
  if (!workaround.risk.text.empty()) remark = remark + " " + workaround.risk.text;
  const Fold by_name{.blocks = {Paragraph{"In the model, " + workaround_sentence(workaround)}}};
  blocks.emplace_back(Indented{{Paragraph{remark}, terminal_only({by_name})}});
  return blocks;
}

}  // namespace

Section workarounds_section(const std::vector<Workaround>& workarounds) {
  Series series{"workaround"};
  for (const Workaround& workaround : workarounds) series.items.push_back(workaround_blocks(workaround));
  if (workarounds.empty())
    series.items.push_back({Paragraph{"None: no remedy, and no pair of remedies, gets the system out."}});
  return {workarounds.size() > 1 ? "Workarounds, the safest first" : "Workaround", {std::move(series)}};
}

}  // namespace unwedge::report
