#include "base/toml.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "base/units.hpp"
#include "support/checks.hpp"

namespace wagner {
namespace {

using test::error_of;

constexpr const char* sample = R"(# a comment
[problem]
kind = " FSB "
variant = 48
lists = ["a.txt", "/b.txt"]

[plan]
memory = "8 GiB"
limit = "2h"
share = 0.5
exact = true

[[plan.list]]
bits = [1, 2.0, "3"]

[[plan.list]]
bits = 70
)";

Table parse_sample(const std::string& text = sample, const std::vector<std::string>& sets = {}) {
  return parse_toml(text, {"a.toml", "/config", {}}, sets);
}

// The order of keys is not kept.
nlohmann::json unordered(const Json& value) {
  return nlohmann::json::parse(value.dump());
}

TEST(Toml, ReadsEveryKindOfValue) {
  const Table problem = parse_sample().table("problem");
  EXPECT_EQ(problem.choice("kind", {"xor", "fsb"}), "fsb");
  EXPECT_EQ(problem.integer("variant", 48, 48), 48);
  EXPECT_EQ(problem.paths("lists"),
            (std::vector<std::filesystem::path>{"/config/a.txt", "/b.txt"}));
  const Table plan = parse_sample().table("plan");
  EXPECT_EQ(plan.bytes("memory"), 8 * GiB);
  EXPECT_EQ(plan.seconds("limit"), 7200);
  EXPECT_EQ(plan.number("share", 0, 1), 0.5);
  EXPECT_TRUE(plan.flag("exact"));
  EXPECT_EQ(plan.tables("list").at(0).integers("bits", 1, 3), (std::vector<int64_t>{1, 2, 3}));
  EXPECT_TRUE(plan.table("absent").json().empty());
}

TEST(Toml, ARefusalNamesFileLineAndKey) {
  const Table problem = parse_sample().table("problem");
  const Table plan = parse_sample().table("plan");
  EXPECT_SAYS(error_of([&] { problem.allow_only({"kind", "variants", "lists"}); }),
              "2: a.toml:4: problem.variant is not a known key; did you mean 'variants'?");
  EXPECT_SAYS(error_of([&] { problem.choice("kind", {"xor", "fsb48"}); }), "did you mean 'fsb48'?");
  EXPECT_SAYS(error_of([&] { problem.text("variant"); }), "a.toml:4: problem.variant must be text");
  EXPECT_SAYS(error_of([&] { problem.text("goal"); }), "a.toml: problem.goal is missing");
  EXPECT_SAYS(error_of([&] { problem.path("lists"); }), "must name one file");
  EXPECT_SAYS(error_of([&] { problem.table("kind"); }), "must be a table: [problem.kind]");
  EXPECT_SAYS(error_of([&] { plan.integer("share", 0, 1); }), "must be a whole number");
  EXPECT_SAYS(error_of([&] { plan.bytes("limit"); }), "a.toml:9: plan.limit must be a size");
  EXPECT_SAYS(error_of([&] { plan.tables("list").at(1).integers("bits", 1, 64); }),
              "a.toml:17: plan.list[1].bits must be a whole number from 1 to 64, not 70");
  EXPECT_SAYS(error_of([&] { parse_sample("a = 1\nb = fsb\n"); }), "2: a.toml:2: 'b = fsb' is not");
  EXPECT_SAYS(error_of([&] { parse_sample("a = 1\na = 2\n"); }), "a.toml:2");
  EXPECT_SAYS(error_of([&] { parse_sample("limit = 12:00:00"); }), "put it in quotes");
}

TEST(Toml, AHugeIntegerDoesNotWrapAround) {
  const Table table({{"a", UINT64_MAX}, {"b", 5U}}, {});
  EXPECT_SAYS(error_of([&] { table.integer("a", -1, 1); }), "must be a whole number");
  EXPECT_EQ(table.integer("b", 0, 9), 5);
}

TEST(Toml, AWindowsFileReadsAlike) {
  std::string narrow = "\xef\xbb\xbf";
  std::string wide = "\xff\xfe";
  for (const char letter : std::string_view(sample)) {
    if (letter == '\n') narrow += '\r';
    narrow += letter;
    wide += {letter, '\0'};
  }
  EXPECT_EQ(parse_sample(narrow).json(), parse_sample().json());
  EXPECT_EQ(parse_sample(wide).json(), parse_sample().json());
}

TEST(Toml, ANoBreakSpaceIsKeptOnlyWhereItMayBeMeant) {
  EXPECT_EQ(parse_sample("a = 'Oui\u00a0!'").text("a"), "Oui\u00a0!");
  EXPECT_EQ(parse_sample("a\u00a0=\u00a0'Oui\u00a0!'").text("a"), "Oui !");
  EXPECT_EQ(parse_sample("a = '8\u00a0GiB'").bytes("a"), 8 * GiB);
}

TEST(Toml, OverridesNeedNoQuotesAndKeepHexAsTyped) {
  const std::vector<std::pair<std::string, Json>> values = {
      {"26", 26},     {"-1.5", -1.5},         {"two-phase", "two-phase"}, {"'26'", "26"},
      {"true", true}, {"[1, 2]", {1, 2}},     {"0x1f", "0x1f"},           {"12e4", "12e4"},
      {"007", "007"}, {"1:00:00", "1:00:00"}, {"12:00:00", "12:00:00"},   {"a=b", "a=b"},
      {"", ""}};
  for (const auto& [typed, value] : values) {
    EXPECT_EQ(parse_sample(sample, {"new.key = " + typed}).json().at("new").at("key"), value);
  }
  const Table problem = parse_sample(sample, {"problem.lists=c.txt"}).table("problem");
  EXPECT_EQ(problem.path("lists"), std::filesystem::current_path() / "c.txt");
  EXPECT_SAYS(error_of([&] { problem.flag("lists"); }), "--set: problem.lists");
  for (const char* bad : {"plan", "=1", "plan..a=1", "problem.kind.a=1"}) {
    EXPECT_SAYS(error_of([&] { parse_sample(sample, {bad}); }), "write it as table.key=value");
  }
}

std::string random_word(Random& random) {
  const std::array<const char*, 14> pieces = {"a",        "b",
                                              "1",        " ",
                                              ".",        "\"",
                                              "\\",       "\n",
                                              "\r",       "\x7f",
                                              "\xc2\xa0", "\xef\xbb\xbf",
                                              "#",        "\xf0\x9f\x8e\x82"};
  std::string word;
  for (uint64_t left = random.below(4); left > 0; --left)
    word += pieces[random.below(pieces.size())];
  return word;
}

Json random_value(Random& random, int depth) {
  const uint64_t kind = depth == 0 ? 5 : random.below(depth < 4 ? 7 : 4);
  if (kind == 0) return random_word(random);
  if (kind == 1) return static_cast<int64_t>(random.next()) >> random.below(64);
  if (kind == 2) return std::ldexp(random.below(1000), static_cast<int>(random.below(200)) - 100);
  if (kind == 3) return random.below(2) == 0;
  Json value = kind == 4 ? Json::array() : Json::object();
  for (uint64_t left = random.below(4); left > 0; --left) {
    const Json item = random_value(random, depth + 1);
    (kind == 4 ? value.emplace_back() : value[random_word(random)]) = item;
  }
  return value;
}

TEST(Toml, WhatIsWrittenReadsBackTheSame) {
  test::fuzz(1000, [](Random& random) {
    const Json table = random_value(random, 0);
    EXPECT_EQ(unordered(parse_sample(to_toml(table)).json()), unordered(table)) << to_toml(table);
    EXPECT_EQ(Json::parse(readable_json(table)), table);
  });
  EXPECT_EQ(
      to_toml({{"a", nullptr}, {"b", {1, {{"c", nullptr}}}}, {"d", UINT64_MAX}, {"e", INFINITY}}),
      "b = [1, {}]\nd = \"18446744073709551615\"\ne = inf\n");
}

TEST(Toml, FuzzedFilesAreReadOrRefused) {
  int refusals = 0;
  test::fuzz(3000, [&](Random& random) {
    const std::string error = error_of([&] { parse_sample(test::mutate(sample, random)); });
    if (error == "no error") return;
    EXPECT_SAYS(error, "2: a.toml:");
    ++refusals;
  });
  EXPECT_GT(refusals, 500);
}

}  // namespace
}  // namespace wagner
