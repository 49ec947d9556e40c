#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <random>

#include "language/lexer.h"
#include "language/names/symbol_table.h"
#include "random/random_spec.h"
#include "support/catch.h"
#include "system/spec.h"

namespace unwedge::names {
namespace {

using Strings = std::vector<std::string>;

struct Resolved {
  explicit Resolved(const std::string& source, const std::string& path = "t.uw")
      : text(source),
        loaded(syntax::load_partial_program(path, source)),
        table(resolve_names(loaded.program)) {}

  /// "text code: message (hint)" for each error.
  Strings errors() const {
    Strings found;
    for (const NameError& error : table.errors) {
      found.push_back(fmt::format("{} {}: {}{}", loaded.program.sources->text(error.span), error.code,
                                  error.message, error.hint.empty() ? "" : fmt::format(" ({})", error.hint)));
    }
    return found;
  }

  /// Of the name that ends the first occurrence of `context`.
  std::vector<SymbolId> symbols_at(const std::string& context) const {
    REQUIRE(text.find(context) != std::string::npos);
    return table.definitions_at(FileId(0),
                                static_cast<std::uint32_t>(text.find(context) + context.size() - 1));
  }

  /// The same, each as "Parent.name:line".
  Strings definitions(const std::string& context) const {
    Strings found;
    for (const SymbolId id : symbols_at(context)) {
      const Symbol& symbol = table.symbols[id];
      found.push_back(fmt::format("{}.{}:{}", symbol.parent ? table.symbols[*symbol.parent].name : "",
                                  symbol.name, loaded.program.sources->locate(symbol.span).line));
    }
    return found;
  }

  std::string text;
  syntax::PartialProgram loaded;
  SymbolTable table;
};

constexpr const char* kCluster = R"(enum Fix { None, Reorder }
option fix: Fix = None
component Node(zone: int = 0) {
  states Ready, Drained
  /// Whether new pods are kept away.
  var cordoned = false
  step cordon { cordoned = true }
  fault reboot: Drained -> Ready
  sequence drain() { step evict }
}
component Spare { var cordoned = true }
nodes = [2]Node(zone: 1)
if fix == Reorder { last = Node() } else { last = Spare() }
process upgrade { for n in nodes { do n.drain() } }
cache seen { off = nodes[0].cordoned }
nodes[0].cordon needs last.cordoned && seen.off
upgrade.evict needs nodes.all(m, m is Drained)
scenario reboots {
  allow nodes.reboot
  goal finished: upgrade.done
  expect deadlock of finished at nodes.cordon with fix = Reorder
}
)";

TEST_CASE("each use leads to its declarations") {
  const Resolved spec(kCluster);
  CHECK(spec.errors().empty());
  CHECK(spec.definitions("[2]Node") == Strings{".Node:3"});
  CHECK(spec.definitions("[2]Node(zone") == Strings{"Node.zone:3"});
  CHECK(spec.definitions("Fix = None") == Strings{"Fix.None:1"});
  CHECK(spec.definitions("nodes[0].cordoned") == Strings{"Node.cordoned:6"});
  CHECK(spec.definitions("\nnodes[0].cordon") == Strings{"Node.cordon:7"});
  CHECK(spec.definitions("do n") == Strings{"upgrade.n:14"});
  CHECK(spec.definitions("do n.drain") == Strings{"Node.drain:9"});
  CHECK(spec.definitions("needs last") == Strings{".last:13", ".last:13"});
  CHECK(spec.definitions("last.cordoned") == Strings{"Node.cordoned:6", "Spare.cordoned:11"});
  CHECK(spec.definitions("seen.off") == Strings{"seen.off:15"});
  CHECK(spec.definitions("upgrade.evict") == Strings{"drain.evict:9"});
  CHECK(spec.definitions("m is Drained") == Strings{"state.Drained:4"});
  CHECK(spec.definitions("allow nodes.reboot") == Strings{"Node.reboot:8"});
  CHECK(spec.definitions("of finished") == Strings{"reboots.finished:20"});
  CHECK(spec.definitions("at nodes.cordon") == Strings{"Node.cordon:7"});
  CHECK(spec.definitions("with fix") == Strings{".fix:2"});
  CHECK(spec.definitions("with fix = Reorder") == Strings{"Fix.Reorder:1"});
  CHECK(spec.definitions("component Spare") == Strings{".Spare:11"});
  CHECK(spec.definitions("component").empty());
}

TEST_CASE("a symbol has its kind, description, components and references") {
  const Resolved spec(kCluster);
  const SymbolId cordoned = spec.symbols_at("var cordoned").at(0);
  CHECK(spec.table.symbols[cordoned].kind == Symbol::Kind::Variable);
  CHECK(spec.table.symbols[cordoned].description == "Whether new pods are kept away.");
  std::vector<int> lines;
  for (const Span use : spec.table.references_to(cordoned))
    lines.push_back(spec.loaded.program.sources->locate(use).line);
  CHECK(lines == std::vector{7, 15, 16});
  CHECK(spec.table.symbols[spec.symbols_at("\nnodes").at(0)].components == spec.symbols_at("component Node"));
}

TEST_CASE("a definition may be in the library") {
  const Resolved spec("import \"kubernetes/pod\"\ncomponent Mine(pod: Pod) { def up = pod.containers }");
  const std::vector<SymbolId> found = spec.symbols_at("pod.containers");
  REQUIRE_FALSE(found.empty());
  CHECK(spec.loaded.program.sources->is_built_in(spec.table.symbols[found[0]].span.file));
}

TEST_CASE("every unknown name is reported, in code that nothing uses too") {
  CHECK(
      Resolved(R"(component Node(zone: int = 0) { states Ready, Gone  var up = true  step boot }
    component Unused(node: Node, nodes: []Node, other: Nod) {
      own = Node(zoen: 1)
      def a = ndoe.up || node.pu || [true].up || node is Redy || other.anything is Anything
      node.bot needs node.boot
      if false { step wait after exponentail(1s) }
    })")
          .errors() ==
      Strings{"Nod unknown-type: there is no component or enum 'Nod' (did you mean 'Node'?)",
              "zoen unknown-argument: Node has no parameter 'zoen' (did you mean 'zone'?)",
              "ndoe unknown-name: unknown name 'ndoe' (did you mean 'node'?)",
              "pu unknown-member: Node has no member 'pu' (did you mean 'up'?)",
              ("up unknown-member: an array has no member 'up' (pick one element with xs[0], or test them "
               "with xs.all(x, ...), exists or count)"),
              "Redy unknown-name: 'Redy' is not a member of Node.state (did you mean 'Ready'?)",
              "bot unknown-step: Node has no step 'bot' (did you mean 'boot'?)",
              "boot type-mismatch: 'boot' is a step, and has no value",
              ("exponentail unknown-name: there is no distribution or def 'exponentail' (write a range such "
               "as 1s..30s, or call exponential, normal, lognormal or backoff)")});
}

TEST_CASE("a file sees its scenarios' names, and they do not see each other's") {
  CHECK(Resolved("def ready = up  scenario a { var up = true }  scenario b { goal g: up }").errors() ==
        Strings{"up unknown-name: unknown name 'up'"});
}

TEST_CASE("what did not parse or import causes no more errors") {
  const std::string node = "component Node { var up = true }\nnode = Node()\n";
  const Strings only_real = {"pu unknown-member: Node has no member 'pu' (did you mean 'up'?)"};
  for (const char* broken : {"var ready: = true\n", "import \"kubernetes/nope\"\n", "import kubernetes/pod\n",
                             "import \"t.uw\"\nvar ready = true\n"}) {
    INFO(broken);
    const Resolved spec(fmt::format("{}{}goal g: ready && node.pu && node.up", node, broken));
    CHECK_FALSE(spec.loaded.errors.empty());
    CHECK(spec.errors() == only_real);
    CHECK(spec.definitions("node.up") == Strings{"Node.up:1"});
  }
  for (const char* text :
       {"goal g: ready\ncomponent A {\nvar ready = true", "goal g: ready /* var ready = true",
        "component A(n: int) { } def big = n > 1 }", "component A { var x: = 1 }\na = A()\ndef y = a.x"}) {
    INFO(text);
    CHECK(Resolved(text).errors().empty());
  }
}

TEST_CASE("long chains, circles and deep nesting end the pass cleanly") {
  const auto codes_in = [](const std::string& text) {
    const Resolved resolved(text);
    Strings codes;
    codes.reserve(resolved.table.errors.size());
    for (const NameError& error : resolved.table.errors) codes.push_back(error.code);
    return codes;
  };
  const Strings cut_short{"names-not-checked", "unknown-name"};
  std::string chain;
  for (int link = 0; link < 5000; ++link) chain += fmt::format("def d{} = d{}\n", link, link + 1);
  CHECK(codes_in(chain) == cut_short);
  std::string sizes;
  for (int level = 0; level < 200; ++level) sizes += "[1]";
  std::string arrays;
  for (int link = 0; link < 300; ++link) arrays += fmt::format("var v{} = {}v{}\n", link, sizes, link + 1);
  CHECK(codes_in(arrays) == cut_short);
  CHECK(Resolved("def a = b.x  def b = a.x  sequence s() { do s() }  process p { do s() }  p.x needs a")
            .errors()
            .size() == 1);
  CHECK(Resolved("def a = " + std::string(10'000, '(')).loaded.errors.at(0).code == "limit");
}

Strings spec_files_under(const Strings& folders) {
  Strings files;
  for (const std::string& folder : folders) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.path().extension() == ".uw") files.push_back(entry.path().string());
    }
  }
  std::ranges::sort(files);
  return files;
}

TEST_CASE("the shipped specs and the library have no unknown name") {
  for (const std::string& path :
       spec_files_under({"examples", "specs", "scenarios", "tests/model", "tests/bench"})) {
    INFO(path);
    CHECK(Resolved(syntax::read_spec_file(path), path).errors().empty());
  }
  // Some of the library's files lean on those that import them.
  std::string imports;
  for (const LibraryFile& file : library_files()) imports += fmt::format("import \"{}\"\n", file.name);
  CHECK(Resolved(imports).errors().empty());
}

TEST_CASE("while a spec is typed, only its last word can be unknown") {
  const std::string text = kCluster;
  for (std::size_t size = 0; size < text.size(); ++size) {
    const Resolved spec(text.substr(0, size));
    for (const NameError& error : spec.table.errors) CHECK(error.span.end == size);
  }
}

std::vector<Diagnostic> errors_of_lowering(const std::string& path, const std::string& text) {
  try {
    const Spec spec = Spec::from_text(path, text);
    const Strings scenarios = spec.scenarios();
    if (scenarios.empty()) spec.lower(std::nullopt);
    for (const std::string& scenario : scenarios) spec.lower(scenario);
  } catch (const InputError& error) {
    return error.diagnostics();
  }
  return {};
}

struct Agreement {
  int rejected = 0;  ///< Misspellings at which lowering finds an unknown name.
  int found = 0;     ///< Those that the pass finds too, with the same code.
  int same_words = 0;

  void misspell(const std::string& path, std::string text, std::uint64_t seed) {
    Sources sources;
    std::vector<Diagnostic> ignored;
    std::vector<syntax::Token> words = syntax::tokenize(sources, sources.add(path, text), ignored).tokens;
    std::erase_if(words, [](const syntax::Token& token) { return token.kind != syntax::Token::Kind::Word; });
    const Span span = words[std::mt19937_64(seed)() % words.size()].span;
    text.insert(span.end, "q");
    const Location place = sources.locate(span);
    const std::vector<Diagnostic> errors = errors_of_lowering(path, text);
    const auto wanted = std::ranges::find_if(errors, [&](const Diagnostic& each) {
      return each.code.starts_with("unknown-") && each.location == place;
    });
    if (wanted == errors.end()) return;
    ++rejected;
    const Resolved spec(text, path);
    const auto got = std::ranges::find_if(spec.table.errors, [&](const NameError& each) {
      return each.span.file == span.file && each.span.begin == span.begin;
    });
    if (got == spec.table.errors.end()) {
      UNSCOPED_INFO("missed: " << render(*wanted));
      return;
    }
    INFO(render(*wanted));
    CHECK(got->code == wanted->code);
    CHECK(spec.table.errors.size() == 1);
    ++found;
    same_words += got->message == wanted->message && got->hint == wanted->hint ? 1 : 0;
  }

  void require_most() const {
    INFO(fmt::format("lowering rejects {}, the pass {}, in the same words {}", rejected, found, same_words));
    CHECK((rejected > 0 && found * 100 >= rejected * 98 && same_words * 100 >= found * 95));
  }
};

TEST_CASE("the pass agrees with lowering on random specs with one name misspelt") {
  Agreement agreement;
  for (std::uint64_t seed = 0; seed < testing::seed_count(300); ++seed) {
    const std::string text =
        seed % 2 == 0 ? testing::random_spec(seed) : testing::random_controller_spec(seed);
    INFO(text);
    CHECK(Resolved(text).errors().empty());
    agreement.misspell("t.uw", text, seed);
  }
  agreement.require_most();
}

TEST_CASE("the pass agrees with lowering on shipped specs with one name misspelt") {
  const Strings files = spec_files_under({"examples", "tests/model"});
  Agreement agreement;
  for (std::uint64_t seed = 0; seed < testing::seed_count(150); ++seed) {
    const std::string& path = files[seed % files.size()];
    agreement.misspell(path, syntax::read_spec_file(path), seed);
  }
  agreement.require_most();
}

}  // namespace
}  // namespace unwedge::names
