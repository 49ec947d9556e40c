#include "language/format/format.h"

#include <random>

#include "language/lexer.h"
#include "language/library.h"
#include "language/limits.h"
#include "random/random_spec.h"
#include "support/catch.h"

namespace unwedge::syntax {
namespace {

std::string formatted(const std::string& text) {
  return format_spec("t.uw", text);
}

void check_layout(const std::string& text, const std::string& wanted) {
  CHECK(formatted(text) == wanted);
  CHECK(formatted(wanted) == wanted);
}

std::string refusal_of(const std::string& text) {
  try {
    return "formatted: " + formatted(text).substr(0, 100);
  } catch (const InputError& error) {
    return error.diagnostics()[0].code + ": " + error.diagnostics()[0].message;
  }
}

struct Scanned {
  std::vector<std::pair<std::string, std::string>> tokens;  ///< Each with its description.
  std::vector<std::string> comments;                        ///< Without white space.
  std::vector<Span> spans;

  explicit Scanned(const std::string& text) {
    Sources sources;
    std::vector<Diagnostic> errors;
    const Tokens all = tokenize(sources, sources.add("t.uw", text), errors);
    for (const Token& token : all.tokens) {
      if (token.kind == Token::Kind::End) break;
      tokens.emplace_back(token.text, token.description);
      spans.push_back(token.span);
    }
    for (const Span span : all.comments) {
      std::erase_if(comments.emplace_back(sources.text(span)), [](unsigned char c) { return c <= ' '; });
    }
  }
};

/// Puts one of the fillers before each token, or else leaves the gap as it is. The line goes on after
/// `needs`, which is the one place where its end matters.
std::string scrambled(const std::string& text, const std::vector<std::string>& fillers, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const Scanned scanned(text);
  std::string result;
  std::uint32_t end = 0;
  for (std::size_t at = 0; at < scanned.spans.size(); ++at) {
    const Span span = scanned.spans[at];
    result += text.substr(end, span.begin - end);
    if (random() % 3 == 0 && (at == 0 || scanned.tokens[at - 1].first != "needs"))
      result += fillers[random() % fillers.size()];
    result += scanned.tokens[at].first;
    end = span.end;
  }
  return result + text.substr(end);
}

void check_properties(const std::string& spec, std::uint64_t seed) {
  const std::string text =
      scrambled(spec,
                {" ", "\t", "\n", "\r\n", "\r", "\n\n\n   ", " // é \n", " /// told\n", "\n/// told\n",
                 "\n/// lost\n\n", " /* c */", "\n /* c */ ", "\n  /* a \n\n   * b\r\n */", " /* a\nb */\n"},
                seed);
  CAPTURE(seed, text);
  const std::string once = formatted(text);
  REQUIRE(formatted(once) == once);
  const Scanned before(text);
  const Scanned after(once);
  REQUIRE(after.tokens == before.tokens);
  REQUIRE(after.comments == before.comments);
  REQUIRE(formatted(scrambled(spec, {" ", "\t", "   "}, seed)) == formatted(spec));
}

}  // namespace

TEST_CASE("fmt chooses the spaces") {
  check_layout("step  a( n in xs ,i in -1 .. n-1 ) :A|B->C when( x&&!y )after 1s .. 2s{x=- 1;y=a?-b:c ( d )}",
               "step a(n in xs, i in -1..n - 1): A | B -> C when (x && !y) after 1s..2s { x = -1; y = a ? -b "
               ": c(d) }\n");
  check_layout(
      "var n:[ 2 ] [3] -1..1=[i :2] [ 3 ] 0 var r in[a,b]=none ps=[2] Pod (a [0] -1,b :c?d:e)",
      "var n: [2][3]-1..1 = [i: 2][3]0 var r in [a, b] = none ps = [2]Pod(a[0] - 1, b: c ? d : e)\n");
  check_layout(
      "component C (xs:[ ] Node=[ ]){ } def d=xs[0]is not A def when=when - 1 expect ok with n=- 1",
      "component C(xs: []Node = []) {} def d = xs[0] is not A def when = when - 1 expect ok with n = -1\n");
}

TEST_CASE("fmt keeps line breaks, and chooses the indentation") {
  check_layout(R"(

component C(
a: int,
// Why.
b: int
) {

def d =
a > 0 &&
b > 0



process p { step s when d
after 1s { x = 1
// Last.
}
or fault f {
return
}
if d { step t } else { step u
} }

}
c = C(1,
b:
2)
enum E {
A,
B })",
               R"(component C(
  a: int,
  // Why.
  b: int
) {
  def d =
    a > 0 &&
    b > 0

  process p {
    step s when d
        after 1s {
      x = 1
      // Last.
    }
      or fault f {
        return
      }
    if d { step t } else {
      step u
    }
  }
}
c = C(1,
  b:
    2)
enum E {
  A,
  B
}
)");
}

TEST_CASE("fmt keeps comments") {
  check_layout("var a = true// One. \nvar bc = true   // Two.\n\n\n//End",
               "var a = true // One.\nvar bc = true   // Two.\n\n//End\n");
  check_layout("component C {\n/* a\n * b\n */\nstep s(/*c*/i in xs/*d*/)/*e*/when x\n}",
               "component C {\n  /* a\n   * b\n   */\n  step s(/*c*/ i in xs /*d*/) /*e*/ when x\n}\n");
  check_layout(" \n\t\n", "");
}

TEST_CASE("fmt keeps a byte order mark, and ends every line as the first") {
  check_layout("\xEF\xBB\xBFstep a{\r\n\tx=1 /* é\n */\n}",
               "\xEF\xBB\xBFstep a {\r\n  x = 1 /* é\r\n */\r\n}\r\n");
  check_layout("step a\nstep b // c\r\nstep d\r", "step a\nstep b // c\nstep d\n");
}

TEST_CASE("fmt refuses what it could damage") {
  CHECK(refusal_of("step a { x = }") == "syntax: expected an expression, found '}'");
  CHECK(refusal_of(std::string("\xFF\xFE;\0", 4)) ==
        "not-utf-8: t.uw is in UTF-16, and `fmt` writes only UTF-8");
  std::string deep;
  for (int level = 0; level < 200; ++level) deep += "if x {\n";
  for (std::size_t line = 0; line < limits::kFileBytes / 400; ++line) deep += ";\n";
  CHECK(refusal_of(deep + std::string(200, '}')) ==
        "limit: once formatted, t.uw would be larger than the limit of 4 MiB for a spec file");
}

TEST_CASE("fmt keeps the tokens and comments of scrambled specs, and is idempotent") {
  for (std::uint64_t seed = 0; seed < testing::seed_count(150); ++seed)
    check_properties(testing::random_spec(seed), seed);
  std::uint64_t seed = testing::seed_count(0);
  for (const LibraryFile& file : library_files()) check_properties(std::string(file.text), seed++);
}

}  // namespace unwedge::syntax
