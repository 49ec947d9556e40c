#include "base/qualified_name.h"

#include "support/catch.h"

using namespace unwedge;

namespace {

const QualifiedName kNode = simple_name("nodes").element(12);
const QualifiedName kEviction = kNode.member("drain").member("evict").with_arguments(
    {simple_name("pods").element(0), simple_name("a[1].b")});

}  // namespace

TEST_CASE("indexes are dropped from a name and its arguments, and not from a user's text") {
  CHECK(kEviction.text() == "nodes[12].drain.evict(pods[0], a[1].b)");
  CHECK(kEviction.text(IndexStyle::Dropped) == "nodes.drain.evict(pods, a[1].b)");
  CHECK(kEviction.text(IndexStyle::Wildcard) == "nodes[*].drain.evict(pods[*], a[1].b)");
}

TEST_CASE("a name knows its parts, whatever its arguments hold") {
  CHECK(kEviction.owner().text() == "nodes[12].drain");
  CHECK(kEviction.without_arguments().own_name() == "evict");
  CHECK(kEviction.root().text() == "nodes");
  CHECK(kEviction.is_within(kNode));
  CHECK_FALSE(kEviction.is_within(simple_name("node")));
  CHECK_FALSE(kNode.is_within(kNode));
  CHECK(kEviction.moved(kNode, simple_name("n")).text() == "n.drain.evict(pods[0], a[1].b)");
}

TEST_CASE("a user's path may leave out indexes and arguments, and nothing else") {
  for (const char* path : {"nodes.drain.evict", "nodes[12].drain.evict", "nodes.drain.evict(pods, a[1].b)"})
    CHECK(kEviction.is_named_by(path));
  for (const char* path :
       {"nodes[1].drain.evict", "nodes.drain", "nodes.drain.evicts", "nodes.drain.evict(pods)"})
    CHECK_FALSE(kEviction.is_named_by(path));
}
