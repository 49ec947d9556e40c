#include "cli/commands.h"

namespace unwedge::cli {

void add_prove(Commands& /*commands*/) {}

}  // namespace unwedge::cli
