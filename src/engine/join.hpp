// Joins two lists part by part: load, sort into buckets, match, and hand the pairs to a sink.
#pragma once

#include "engine/class_search.hpp"
#include "engine/root_sink.hpp"

namespace wagner {

// A list of the store failed its checksum.
struct CorruptList : std::runtime_error {
  CorruptList(int its_list, const std::string& message) : runtime_error(message), list(its_list) {}
  int list;
};

struct InputParts {
  StoredList* parts = nullptr;
  StoredList* trail = nullptr;
};

// What the threads of a step share.
struct JoinSource {
  JoinSource(const Context& its_context, int its_join, InputParts left_parts,
             InputParts right_parts);

  const Context& context;
  int join;
  bool by_classes;
  int key_bits;  // that the parts leave, up to a word
  int bucket_bits;
  std::optional<InputSource> left, right;  // no right one for a list that is joined with itself
};

// A thread's buffers. They outlast a step.
struct JoinBuffers {
  explicit JoinBuffers(MemoryBudget& budget) : left(budget), right(budget), matcher(budget) {}
  InputBuffers left, right;
  Matcher matcher;
};

// One thread's share. The root reports to `results`, and any other join to `sink`.
class Join {
 public:
  // `goes_on` is called often, with the part's ordinal, and returns false to leave that part.
  Join(const JoinSource& source, JoinBuffers& buffers, RootResults* results, EntrySink sink,
       std::function<bool(uint64_t)> goes_on);

  // Each part is prefetched, loaded and then matched. The next may be prefetched once it is loaded.
  void prefetch(uint64_t ordinal);
  // Returns the entries of both inputs.
  uint64_t load(uint64_t ordinal);
  void match(uint64_t ordinal);

 private:
  bool match_bucket(const Bucket& left, const Bucket& right, uint64_t ordinal);
  bool search_class(const Bucket& left, const Bucket& right, uint64_t ordinal);

  const JoinSource& source_;
  Matcher& matcher_;
  EntrySink sink_;
  std::function<bool(uint64_t)> goes_on_;
  JoinInput left_;
  std::optional<JoinInput> right_;
  std::optional<Combiner> combiner_;
  std::optional<RootSink> root_;
  std::optional<ClassSearch> classes_;
  KeyOffset key_offset_;
  int64_t visits_ = 0;  // left in this part
};

}  // namespace wagner
