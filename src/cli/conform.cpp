#include "cli/commands.h"

namespace unwedge::cli {

void add_conform(Commands& /*commands*/) {}

}  // namespace unwedge::cli
