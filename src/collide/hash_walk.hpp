// A truncated hash as a walk for the parallel search. A trail starts at its seed, and ends at an
// image whose first `criterion` bits are zero.
#pragma once

#include "collide/collision_verifier.hpp"
#include "collide/truncated_hash.hpp"
#include "rho/walk.hpp"

namespace wagner {

// The birthday bound: the mean number of random values of this width until two are equal.
double birthday_evaluations(int bits);

class HashWalk : public Walk {
 public:
  explicit HashWalk(const TruncatedHash& hash) : hash_(hash) {}

  std::string identity() const override;
  double expected_steps() const override { return birthday_evaluations(hash_.problem().bits); }
  TrailRules rules_near(double mean_steps) const override;
  size_t full_lanes() const override { return TruncatedHash::most_lanes; }
  std::unique_ptr<Walker> walker(const TrailRules& rules, size_t lanes,
                                 Random seeds) const override;
  Resolution resolve(const TrailRules& rules, uint64_t first_seed,
                     uint64_t second_seed) const override;

  // The answer of resolve(), and back.
  static std::string answer_of(const MessagePair& messages);
  static MessagePair messages_of(const std::string& answer);

 private:
  const TruncatedHash& hash_;
};

}  // namespace wagner
