#pragma once

// A declaration is written out many times: for each instance, each scenario, each file that imports it, and
// each setting of the options. It gets a warning only if every copy has the fault. So the systems that the
// spec itself names give the suspects, and other settings are then tried to clear them. A circle of `needs`
// is the exception: one system that has it is enough.

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/diagnostic.h"
#include "commands/inputs.h"
#include "commands/lint/annotations.h"
#include "commands/lint/rule.h"
#include "commands/lint/rule_checks.h"
#include "language/names/errors.h"
#include "system/system.h"

namespace unwedge::lint {

class Warnings {
 public:
  /// Only the inputs' own files are judged. Others may import the rest, and use more of them.
  explicit Warnings(const std::vector<Input>& inputs);

  /// Takes in a system that the spec names: a scenario, by itself or under an `expect` line's settings.
  void review(const System& system);
  /// The warnings that stand, in order of file and place, up to the limit for each file.
  std::vector<Diagnostic> conclude();

  AnnotationsOf& annotations() { return annotations_; }

 private:
  struct Suspect {
    std::uint32_t end;
    Remark remark;
  };

  struct JudgedFile {
    const System* system;  ///< One whose first file it is.
    std::map<std::pair<std::uint32_t, Rule>, Suspect> suspects;
    std::set<std::pair<std::uint32_t, Rule>> cleared;
    /// Those that are unknown in every spec that has this file, since an importer may declare one.
    std::optional<std::vector<names::NameError>> unknown_names;
  };

  JudgedFile* judged(const std::string& path);
  /// By FileId. Null for a file that is not judged.
  std::vector<JudgedFile*> files_of(const Sources& sources);
  void take_in(const System& system, bool adds_suspects);
  void resolve_names(const Input& input);
  void try_other_settings(const Input& input);

  const std::vector<Input>& inputs_;
  AnnotationsOf annotations_;
  std::map<std::string, JudgedFile> by_identity_;
  std::map<std::string, JudgedFile*> by_path_;
  std::vector<JudgedFile*> in_order_;
};

}  // namespace unwedge::lint
