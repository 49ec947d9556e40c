#include "fuzz/harness.h"
#include "language/format/format.h"
#include "language/names/symbol_table.h"

namespace unwedge::fuzz {
namespace {

void resolve_whatever_parses(const std::string& bytes) {
  // Only the library may be imported: no input is to make this read the disk.
  if (bytes.find(".uw") != std::string::npos || bytes.find('\0') != std::string::npos) return;
  const syntax::Program program = syntax::load_partial_program("fuzz.uw", bytes).program;
  const names::SymbolTable table = names::resolve_names(program);
  for (const names::NameError& error : table.errors)
    diagnose(*program.sources, error.span, error.code, error.message);
  for (const auto& [span, symbols] : table.uses) {
    require(table.definitions_at(span.file, span.begin) == symbols, "a use is found at its place");
    for (const names::SymbolId symbol : symbols)
      require(table.symbols[symbol].name == program.sources->text(span), "a use has its declaration's name");
  }
}

}  // namespace
}  // namespace unwedge::fuzz

/// The formatter parses its input and its output, and throws InternalError if their tokens differ.
void unwedge::fuzz::parser(const std::string& bytes) {
  resolve_whatever_parses(bytes);
  const std::string once = syntax::format_spec("fuzz.uw", bytes);
  try {
    require(syntax::format_spec("fuzz.uw", once) == once, "fmt is idempotent");
  } catch (const InputError&) {
    require(false, "fmt reads what it wrote");
  }
}
