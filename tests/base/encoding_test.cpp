#include "base/encoding.h"

#include <string>

#include "support/catch.h"

using namespace unwedge;
using namespace std::string_literals;

namespace {

std::string as_utf16(char32_t code) {
  std::string bytes(kUtf16BigEndianMark);
  const auto add = [&](char32_t unit) { bytes += {static_cast<char>(unit >> 8), static_cast<char>(unit)}; };
  if (code >= 0x10000) add(0xD800 + ((code - 0x10000) >> 10));
  add(code >= 0x10000 ? 0xDC00 + (code & 0x3FF) : code);
  return bytes;
}

}  // namespace

TEST_CASE("a character that comes as UTF-16 is read back from UTF-8") {
  for (const char32_t code :
       {0x0U, 0x7FU, 0x80U, 0x7FFU, 0x800U, 0xD7FFU, 0xE000U, 0xFFFFU, 0x10000U, 0x10FFFFU}) {
    const std::string text = to_utf8(as_utf16(code));
    CHECK(first_character(text).code == code);
    CHECK(first_character(text).bytes == text);
    CHECK(character_count(text) == 1);
  }
}

TEST_CASE("what is overlong, cut short, a surrogate or too large is no character") {
  for (const char* bytes : {"\x80", "\xC0\x80", "\xC1\xBF", "\xE0\x9F\xBF", "\xF0\x8F\xBF\xBF", "\xE2\x80",
                            "\xE2\x80z", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xFF"}) {
    CHECK_FALSE(first_character(bytes).code);
    CHECK(first_character(bytes).bytes.size() == 1);
  }
}

TEST_CASE("only what a terminal would act on is spelt out") {
  CHECK(printable("é\t…\x1B[2J\xC2\x9B\xFF") == "é …\\x1b[2J\\xc2\\x9b\\xff");
}

TEST_CASE("UTF-16 shows without its mark if it begins with ASCII") {
  CHECK(missing_utf16_mark("a\0b\0"s) == kUtf16LittleEndianMark);
  CHECK(missing_utf16_mark("\0a\0b"s) == kUtf16BigEndianMark);
  CHECK(missing_utf16_mark("abcd").empty());
}
