#include "cli/commands.h"

namespace unwedge::cli {

void add_merge(Commands& /*commands*/) {}

}  // namespace unwedge::cli
