#include "report/render.h"

#include "report/html.h"
#include "report/json.h"
#include "report/junit.h"
#include "report/markdown.h"
#include "report/sarif.h"
#include "report/text.h"

namespace unwedge::report {
namespace {

template <class Report>
std::string render_common(const Report& report, std::string_view format) {
  if (format == "text") return render_text(report);
  if (format == "json") return render_json(report);
  if (format == "markdown" || format == "md") return render_markdown(report);
  if (format == "sarif") return render_sarif(report);
  if (format == "junit") return render_junit(report);
  throw InputError("usage", "this result cannot be written as '" + std::string(format) + "'");
}

}  // namespace

std::string render(const CheckReport& report, std::string_view format) {
  return format == "html" ? render_html(report) : render_common(report, format);
}

std::string render(const TestReport& report, std::string_view format) {
  return render_common(report, format);
}

}  // namespace unwedge::report
