# awk -v shape=NAME -v n=SIZE -f shapes.awk: a spec that grows in one way, for measuring how it loads.

function each(template,   i, line) {
  for (i = 1; i <= n; i++) {
    line = template
    gsub(/#/, i, line)
    gsub(/@/, i - 1, line)
    print line
  }
}

BEGIN {
  print "var v0 = false step s0 when !v0 { v0 = true } goal done: v0"
  if (shape == "steps") {
    each("var v# = false step s# when v@ && !v# { v# = true }")
  } else if (shape == "instances") {
    print "component Pod(all: []Pod) { states Up, Down step stop: Up -> Down when all.count(p, p is Down) < 2 }"
    print "pods = [" n "]Pod(pods)"
  } else if (shape == "components") {
    each("component C# { states Up, Down step stop: Up -> Down } c# = C#() c#.stop needs v0")
  } else if (shape == "defs") {
    each("def d#(k: int) = v0 && k > 0 def e# = d#(#) s0 needs !e#")
  } else if (shape == "enums") {
    each("enum E# { A#, B# } var e# = A# step s# when e# == A# { e# = B# }")
  } else if (shape == "scenarios") {
    each("scenario c# { step undo when v0 { v0 = false } expect livelock }")
  } else if (shape == "process") {
    print "process p {"
    each("if v0 { step a# { v0 = false } } step b#")
    print "}"
  } else if (shape == "needs") {
    each("var v# = false step s# { v# = true } s@ needs v#")
  } else {
    exit 2
  }
}
