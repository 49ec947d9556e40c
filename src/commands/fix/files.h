#pragma once

// What a proposal's edits come to, as files.

#include <optional>
#include <string>
#include <vector>

#include "commands/fix/edits.h"
#include "commands/fix/spec_to_fix.h"

namespace unwedge::fix {

struct Diff {
  std::string text;
  std::vector<std::string> files;
  /// Where to apply it, if a file lies outside the working directory.
  std::optional<std::string> folder;
  bool has_utf16 = false;  ///< No diff applies to such a file.
};

Diff diff_of(const SpecToFix& subject, const Edits& edits);

struct StandaloneSpec {
  std::string text;
  std::vector<std::string> inlined;
};

/// The edited spec as one file that works at `path`. An import that was edited, or that leads to one that
/// was, is written out in place, and the other imports are found from the new folder.
StandaloneSpec standalone(const SpecToFix& subject, const Edits& edits, const std::string& path);

}  // namespace unwedge::fix
