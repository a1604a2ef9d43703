// One table of a configuration. Its readers refuse a bad value with the file, line and key.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/json.hpp"

namespace wagner {

// Where the keys of a configuration came from.
struct Origin {
  std::string name;
  std::filesystem::path directory;
  std::map<std::string, std::string> places;  // "plan.method" -> "a.toml:7" or "--set"
  std::map<std::string, std::string> typed;   // the values of --set, as they were written
  // A published result comes with its input files, which then lie beside it.
  bool may_have_moved = false;
};

class Table {
 public:
  Table();
  // `prefix` is the table's dotted name and a dot, or empty at the top.
  Table(Json content, Origin origin, std::string prefix = "");

  const Json& json() const { return *content_; }
  bool has(const std::string& key) const;

  // Refuses any other key, and suggests the nearest of these.
  void allow_only(const std::vector<std::string>& keys) const;

  // Each of these refuses a missing key.
  std::string text(const std::string& key) const;
  // One of `choices`, typed in any letter case.
  std::string choice(const std::string& key, const std::vector<std::string>& choices) const;
  int64_t integer(const std::string& key, int64_t least, int64_t most) const;
  double number(const std::string& key, double least, double most) const;
  bool flag(const std::string& key) const;
  uint64_t bytes(const std::string& key) const;
  double seconds(const std::string& key) const;
  // A single value counts as an array of one.
  std::vector<std::string> texts(const std::string& key) const;
  std::vector<int64_t> integers(const std::string& key, int64_t least, int64_t most) const;
  // Relative to the file, or to the working directory when given with --set.
  std::filesystem::path path(const std::string& key) const;
  std::vector<std::filesystem::path> paths(const std::string& key) const;

  // Empty when the key is missing.
  Table table(const std::string& key) const;
  std::vector<Table> tables(const std::string& key) const;

  // Throws "file:line: table.key <complaint>".
  [[noreturn]] void refuse_key(const std::string& key, const std::string& complaint) const;

 private:
  const Json& at(const std::string& key) const;
  Table child(const Json& content, const std::string& key) const;
  int64_t to_integer(const Json& value, const std::string& key, int64_t least, int64_t most) const;

  std::shared_ptr<const Json> content_;
  std::shared_ptr<const Origin> origin_;
  std::string prefix_;
};

}  // namespace wagner
