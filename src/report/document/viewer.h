#pragma once

// What an HTML page takes from report/viewer/.

#include <string>
#include <string_view>
#include <vector>

namespace unwedge::report {

struct Trace;

/// A script or a style sheet, built into the binary.
struct ViewerFile {
  std::string_view name;
  std::string_view text;
};

/// Sorted by name. cmake/Embed.cmake writes the definition.
std::vector<ViewerFile> viewer_files();

/// The files with that extension, without indentation and lines that hold only a comment.
std::string viewer_source(std::string_view extension);

/// What viewer/data.d.ts describes, as JSON with no `<`, so that nothing in it can end its script element.
std::string viewer_data(const Trace& trace);

}  // namespace unwedge::report
