#include "run/difference.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "support/checks.hpp"

namespace wagner {
namespace {

std::string difference_of(const char* stored, const char* wanted) {
  return first_difference("plan", Json::parse(stored), Json::parse(wanted)).value_or("same");
}

TEST(Difference, IgnoresOrderNullsAndTheSpellingOfNumbers) {
  EXPECT_EQ(difference_of(R"({"a": 1, "b": [2]})", R"({"b": [2.0], "c": null, "a": 1})"), "same");
}

TEST(Difference, NamesTheKeyAndBothValues) {
  EXPECT_EQ(difference_of(R"({"bits": 26})", R"({"bits": 27})"), "plan.bits is 26 there, not 27");
  EXPECT_EQ(difference_of(R"({"a": 1})", "{}"), "plan.a is 1 there, not unset");
  EXPECT_EQ(difference_of("{}", R"({"a": "x"})"), "plan.a is unset there, not \"x\"");
  EXPECT_EQ(difference_of(R"({"a": [{"b": 1}, {"b": 2}]})", R"({"a": [{"b": 1}, {"b": 3}]})"),
            "plan.a[1].b is 2 there, not 3");
  EXPECT_EQ(difference_of("[1]", "[1, 2]"), "plan is [1] there, not [1,2]");
}

TEST(Difference, ShowsWhereLongValuesPart) {
  const std::string start(200, '0');
  EXPECT_EQ(first_difference("header", start + "a", start + "b"),
            "header is ...0000000000a\" there, not ...0000000000b\"");
}

TEST(Difference, CopesWithAPathThatIsNotUtf8) {
  EXPECT_SAYS(first_difference("file", "a", "caf\xe9").value(), "file is \"a\" there, not \"caf");
}

}  // namespace
}  // namespace wagner
