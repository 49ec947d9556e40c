#include "commands/export/promela.h"
#include "report/format.h"

namespace unwedge::report {

Writers promela_writers() {
  return {writer<System>(to_promela)};
}

}  // namespace unwedge::report
