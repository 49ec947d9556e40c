#include "cli/commands.h"

namespace unwedge::cli {

void add_fix(Commands& /*commands*/) {}

}  // namespace unwedge::cli
