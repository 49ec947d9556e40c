# Writes docs/incidents.md for scripts/docs. The input is a list of {file, text}, one for each file in scenarios/.
# $tests[0] is the JSON of `unwedge test scenarios`.

def text: gsub("(?<mark>[][\\\\`*_<>&~$|@#])"; "\\\(.mark)");
def code: "`" + gsub("`"; "'") + "`" | gsub("\\|"; "\\|");
def target: @uri | gsub("%2F"; "/") | gsub("\\("; "%28") | gsub("\\)"; "%29");
def anchor: ascii_downcase | gsub("[^a-z0-9 _-]"; "") | gsub(" "; "-");
def row: "| " + join(" | ") + " |";

# Like group_by, but the groups keep the order in which they first appear.
def gather(key): to_entries | group_by(.value | key) | sort_by(.[0].key) | map(map(.value));

def short_name:
  (capture("^https://github.com/[^/]+/(?<project>[^/]+)/(issues|pull|commit)/(?<id>[0-9a-f]{1,7})")
    | "\(.project) \(.id)") // (rtrimstr("/") | split("/") | last);
def links: map("[\(short_name | text)](<\(.)>)") | join(", ");

def header:
  (.text | ltrimstr("\ufeff") | gsub("\r"; "") | split("\n\n")[0] // "" | split("\n")) as $lines
  | def field(name): [$lines[] | capture("^// \(name): +(?<value>.*\\S)").value];
    if ($lines[0] // "" | test("^// \\S")) and ($lines[1] // "" | test("^// Pattern: +\\S")) then
      {file, name: (.file | ltrimstr("scenarios/") | rtrimstr(".uw")), sentence: $lines[0][3:],
       pattern: field("Pattern")[0], reports: field("Report"), sources: field("Source")}
    else
      error("\(.file) must open with one line `// What happens.`, and then `// Pattern: NAME`")
    end;

def outcomes:
  .file as $file
  | [$tests[0].results[] | select(.file == $file)
     | (.expect.text | ltrimstr("expect ") | split(" with ")) as $parts
     | {scenario, verdict, claim: $parts[0], options: ($parts[1:] | join(" with "))}];

def summary:
  ["[\(.name | text)](#\(.name | anchor))", (.pattern | text),
   ([.outcomes[].verdict] | gather(.) | map(.[0]) | join(", ")), (.reports | links)] | row;

def section:
  "", "## \(.name | text)", "", (.sentence | text), "",
  ("[Scenarios](../\(.file | target))."
    + (if .reports == [] then " No public report." else " Reported in \(.reports | links)." end)
    + (if .sources == [] then "" else " See \(.sources | links)." end)),
  "", "| Scenario | Verdict | With |", "|---|---|---|",
  (.outcomes | gather([.scenario, .claim])[]
    | [(.[0].scenario // "" | text), (.[0].claim | code),
       (map(if .options == "" then "the defaults" else .options | code end) | join("<br>"))] | row);

map(header | .outcomes = outcomes) | sort_by([(.name | contains("/") | not), .name])
| "# Incidents",
  "",
  "Each file in [scenarios/](../scenarios) models a public bug, or a hazard that follows from a project's code, with",
  "its fixes as options. `scripts/docs` writes this page from those files and from `unwedge test scenarios`. The",
  "verdicts come from the models, and not from clusters. To see one explained, or a fix compared with the bug:",
  "",
  "```console",
  "$ unwedge check scenarios/drain/network-operator-evicts-itself.uw  # exits 1",
  "$ unwedge compare scenarios/drain/network-operator-evicts-itself.uw --with skips_itself=true",
  "```",
  "",
  "`deadlock of GOAL at STEP` names the goal that is never met and a step that is blocked. Where the real outcome is",
  "a long delay, the defaults leave the fallback timeout out, so the delay shows as a `deadlock`. An option puts it",
  "back, and the `ok` then comes with the warning `needs-timeout`. To add an incident, see",
  "[modelling.md](modelling.md#adding-an-incident).",
  "",
  "| Incident | Pattern | Verdicts | Report |",
  "|---|---|---|---|",
  (.[] | summary),
  (.[] | section)
