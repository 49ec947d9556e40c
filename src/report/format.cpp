#include "report/format.h"

#include <algorithm>

#include "base/diagnostic.h"

namespace unwedge::report {

// The table of formats: the function that gives a format's writers, its names, and its files' extensions.
// It is a macro so that one row both declares that function and calls it.
// clang-format off
#define UNWEDGE_FORMATS(ROW)                                      \
  ROW(text_writers,     {"text"},           {".txt"})             \
  ROW(json_writers,     {"json"},           {".json"})            \
  ROW(markdown_writers, {"markdown", "md"}, {".md", ".markdown"}) \
  ROW(html_writers,     {"html"},           {".html", ".htm"})    \
  ROW(sarif_writers,    {"sarif"},          {".sarif"})           \
  ROW(junit_writers,    {"junit"},          {".xml"})             \
  ROW(diff_writers,     {"diff"},           {".diff", ".patch"})  \
  ROW(mermaid_writers,  {"mermaid"},        {".mmd", ".mermaid"}) \
  ROW(dot_writers,      {"dot"},            {".dot", ".gv"})      \
  ROW(promela_writers,  {"promela"},        {".pml"})
// clang-format on

#define UNWEDGE_DECLARE_WRITERS(writers, ...) Writers writers();
#define UNWEDGE_MAKE_FORMAT(writers, ...) Format{__VA_ARGS__, (writers)()},

UNWEDGE_FORMATS(UNWEDGE_DECLARE_WRITERS)

const std::vector<Format>& all_formats() {
  static const std::vector<Format> formats = {UNWEDGE_FORMATS(UNWEDGE_MAKE_FORMAT)};
  return formats;
}

const Format& format_named(std::string_view name) {
  for (const Format& format : all_formats()) {
    if (std::ranges::count(format.names, name) > 0) return format;
  }
  throw InternalError("there is no format named " + std::string(name));
}

}  // namespace unwedge::report
