#include "cli/commands.h"

namespace unwedge::cli {

void add_scan(Commands& /*commands*/) {}

}  // namespace unwedge::cli
