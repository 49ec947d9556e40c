#include "fuzz/harness.h"
#include "language/format/format.h"

/// The formatter parses its input and its output, and throws InternalError if their tokens differ.
void unwedge::fuzz::parser(const std::string& bytes) {
  const std::string once = syntax::format_spec("fuzz.uw", bytes);
  try {
    require(syntax::format_spec("fuzz.uw", once) == once, "fmt is idempotent");
  } catch (const InputError&) {
    require(false, "fmt reads what it wrote");
  }
}
