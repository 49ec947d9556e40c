#pragma once

// What a report says to people, before it has a format. Every string is plain text, and each renderer escapes
// it in its own way.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "report/document/inline.h"

namespace unwedge::report {

struct Block;
using Blocks = std::vector<Block>;

struct Paragraph {
  enum class Role { Plain, Headline, Quote, Caution };

  Text text;
  Role role = Role::Plain;
  Text label;  ///< Comes first. A terminal never wraps it, and wraps the text under its own start.
};

struct List {
  /// A page gives bullets to a list that has no marker.
  enum class Marker { None, Bullet, Number };

  std::vector<Paragraph> items;
  Marker marker = Marker::None;
  std::size_t most_in_terminal = SIZE_MAX;
};

struct Definitions {
  struct Entry {
    Text term;
    Text description;
  };

  std::vector<Entry> entries;
};

struct Table {
  using Row = std::vector<Text>;
  /// Which rows go if there is no room for all.
  enum class Cut { None, Middle, End };

  Row header;  ///< A column is left out where its header is not shown.
  std::vector<Row> rows;
  Cut cut = Cut::None;
  std::optional<std::size_t> marked;  ///< A row that stands out, and is never cut.
  /// A terminal wraps this many of the last columns, one under another. With any, it shows no header.
  std::size_t prose_columns = 0;
  std::size_t most_in_terminal = SIZE_MAX;
};

/// Lines to copy, which are never wrapped.
struct Commands {
  std::vector<std::string> lines;
  bool is_shell = true;  ///< Otherwise they are the user's words, which may be sentences and may be clipped.
};

/// Lines that are laid out already, and safe for a terminal.
struct CodeBlock {
  std::string text;
  std::string language = "text";
  bool may_clip = false;
};

/// One picture in up to three forms. Each format takes the best that it can show, or leaves it out.
struct Figure {
  std::vector<std::string> ascii;
  std::string mermaid;
  std::string svg;  ///< With its legend, if it has one.
  // These go with the SVG.
  std::string title;
  std::string caption;
  std::optional<Table> data;
};

/// Each link waits for the next. The last leads back to `cycle_start`, or else to the dead end.
struct WaitChain {
  struct Link {
    std::string name;
    std::string caption;
    std::string place;
    std::string waits_for;
    Text phrase;
    std::string short_phrase;  ///< For a line that the phrase would overflow.
  };

  struct DeadEnd {
    std::string reason;
    std::string sentence;
  };

  std::vector<Link> links;
  std::size_t cycle_start = 0;  ///< The number of links, if there is no cycle.
  std::optional<DeadEnd> dead_end;
};

/// Steps in order: a list in a terminal, a diagram and a table in Markdown, and the viewer in HTML.
struct Trace {
  /// A step or a variable, and the column of a picture that it belongs in.
  struct Name {
    std::string full;
    std::string lane;
    std::string within_lane;
    std::string local_to;  ///< The reconciler, if this is one of its local variables.
  };

  struct Change {
    Name name;
    std::string value;
  };

  struct Step {
    Name name;
    bool is_test = false;
    bool outcome = false;  ///< Of a test.
    std::string tag;
    std::string caption;
    std::string time;
    std::string place;
    std::vector<Change> changes;
    std::vector<Change> resets;  ///< Changes that matter only to the viewer, which rebuilds each state.
  };

  std::vector<Change> start;
  std::vector<Step> steps;
  std::optional<std::size_t> no_return;
  std::vector<Step> lucky;  ///< Branches off just before `no_return`.
  std::vector<Step> loop;
  std::string loop_title;  ///< Empty if the loop has no order, and so is only drawn.
  std::vector<Paragraph> ending;
};

/// The names of the lucky steps of the Trace in the same Open section. HTML sets them beside the bad ones.
struct LuckyOrdering {
  std::size_t first_number = 1;
  std::vector<std::string> names;
};

struct Section {
  /// In HTML: on the page itself, in a box, or in a box in one of two columns.
  enum class Frame { Open, Box, Left, Right };

  Text title;  ///< Where it is not shown, the blocks count as those of the section around.
  Blocks blocks;
  Frame frame = Frame::Box;
  std::optional<Status> status;
  Text label;          ///< As for a Paragraph. A terminal wraps only a title that has one.
  std::string anchor;  ///< Its address in HTML. To be linked to, it must be what GitHub makes of the title.
};

/// Sections with a status each. Markdown puts the overview first and the good ones last, since a long page
/// loses its end. HTML shows one at a time.
struct Results {
  std::vector<Section> sections;
  Section overview;
};

/// Parts of one kind, of which Markdown may leave some out.
struct Series {
  std::string noun;
  std::vector<Blocks> items;
};

/// HTML has two columns. The other formats have no room for both, and show `instead`.
struct SideBySide {
  Blocks left;
  Blocks right;
  Blocks instead;
};

/// Details, which Markdown and HTML fold away, and a terminal shows only if asked.
struct Fold {
  std::string title;
  Blocks blocks;
  std::string
      hint;  ///< What a terminal shows in their place. With one, HTML shows them open, for its viewer.
};

struct MediumSpecific {
  Medium medium = Medium::Page;
  Blocks blocks;
};

// A terminal has only blank lines and margins to group things with. A page ignores these two.
struct BlankLine {};
struct Indented {
  Blocks blocks;
};

struct Block : std::variant<Paragraph, List, Definitions, Table, Commands, CodeBlock, Figure, WaitChain,
                            Trace, LuckyOrdering, Section, Results, Series, SideBySide, MediumSpecific, Fold,
                            BlankLine, Indented> {
  using variant::variant;
};

struct Document {
  std::string title;  ///< For a browser's tab.
  Blocks blocks;
  bool is_manual = false;  ///< A file of its own, which need not fit in an issue.
  bool is_verbose = false;
};

Block page_only(Blocks blocks);
Block terminal_only(Blocks blocks);
void append(Blocks& blocks, Blocks more);

/// "Unmet: text", with the label in bold.
Paragraph labelled(const std::string& label, Text text);
/// A line that a terminal does not wrap.
Paragraph unwrapped(Text text);
List list_of(const std::vector<std::string>& lines, List::Marker marker = List::Marker::None);
/// "term: description" for each.
List list_of(const Definitions& definitions);

}  // namespace unwedge::report
