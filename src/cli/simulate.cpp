#include "cli/commands.h"

namespace unwedge::cli {

void add_simulate(Commands& /*commands*/) {}

}  // namespace unwedge::cli
