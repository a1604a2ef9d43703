#include "collide/hash_walk.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/text.hpp"

namespace wagner {
namespace {

class HashWalker : public Walker {
 public:
  HashWalker(const TruncatedHash& hash, const TrailRules& rules, size_t lanes, Random seeds)
      : hash_(hash),
        zero_bits_(static_cast<uint64_t>(leading_bits_mask(rules.criterion))),
        max_steps_(rules.max_steps()),
        lanes_(lanes),
        random_(seeds) {
    for (size_t lane = 0; lane < lanes_; ++lane) start_trail(lane);
  }

  uint64_t advance(uint64_t steps_per_lane, std::vector<DistinguishedPoint>& ends) override {
    for (uint64_t step = 0; step < steps_per_lane; ++step) {
      hash_.step(std::span(low_).first(lanes_), std::span(high_).first(lanes_));
      ++clock_;
      for (size_t lane = 0; lane < lanes_; ++lane) {
        const uint64_t length = clock_ - started_[lane];
        const bool is_end = (low_[lane] & zero_bits_) == 0;
        if (is_end) ends.push_back({seeds_[lane], mix(low_[lane] + mix(high_[lane] + 1)), length});
        if (is_end || length >= max_steps_) start_trail(lane);
      }
    }
    return steps_per_lane * lanes_;
  }

 private:
  void start_trail(size_t lane) {
    low_[lane] = seeds_[lane] = random_.next();
    high_[lane] = 0;
    started_[lane] = clock_;
  }

  const TruncatedHash& hash_;
  const uint64_t zero_bits_;
  const uint64_t max_steps_;
  const size_t lanes_;
  Random random_;
  uint64_t clock_ = 0;
  alignas(64) std::array<uint64_t, TruncatedHash::most_lanes> low_{}, high_{}, seeds_{}, started_{};
};

}  // namespace

double birthday_evaluations(int bits) {
  return std::sqrt(std::numbers::pi / 2) * std::exp2(bits / 2.0);
}

std::string HashWalk::identity() const {
  const CollisionProblem& problem = hash_.problem();
  std::string text =
      fmt::format("collision walk 1, {}, {} bits", problem.hash.name(), problem.bits);
  if (problem.prefix.empty()) return text;
  return text + ", a prefix with SHA-256 " +
         to_hex(NamedHash::find("sha256")->digest(problem.prefix));
}

TrailRules HashWalk::rules_near(double mean_steps) const {
  // Longer trails would run into cycles more often than into distinguished points.
  const double most_zeros = std::max(0, hash_.problem().bits / 2 - 2);
  const double zeros = std::min(std::round(std::log2(mean_steps)), most_zeros);
  return {static_cast<int>(zeros), std::exp2(zeros)};
}

std::unique_ptr<Walker> HashWalk::walker(const TrailRules& rules, size_t lanes,
                                         Random seeds) const {
  return std::make_unique<HashWalker>(hash_, rules, lanes, seeds);
}

Resolution HashWalk::resolve(const TrailRules& rules, uint64_t first_seed,
                             uint64_t second_seed) const {
  Resolution resolution;
  const auto image = [&](HashPoint point) { return ++resolution.steps, hash_.image(point); };
  const HashPoint zero_bits = leading_bits_mask(rules.criterion);
  std::array<HashPoint, 2> points{first_seed, second_seed};
  std::array<uint64_t, 2> lengths{};
  for (size_t i = 0; i < 2; ++i) {
    HashPoint point = points[i];
    do {
      if (++lengths[i] > rules.max_steps()) return resolution;
      point = image(point);
    } while ((point & zero_bits) != 0);
  }

  // Equally far from their ends, trails that merge do so on the same step.
  for (size_t i = 0; i < 2; ++i) {
    for (; lengths[i] > lengths[1 - i]; --lengths[i]) points[i] = image(points[i]);
  }
  // Equal points mean that one trail started on the other.
  for (uint64_t left = lengths[0]; left > 0 && points[0] != points[1]; --left) {
    const std::array images{image(points[0]), image(points[1])};
    if (images[0] == images[1]) {
      resolution.answer = answer_of({hash_.message(points[0]), hash_.message(points[1])});
    }
    points = images;
  }
  return resolution;
}

std::string HashWalk::answer_of(const MessagePair& messages) {
  return to_hex(messages[0]) + " " + to_hex(messages[1]);
}

MessagePair HashWalk::messages_of(const std::string& answer) {
  const auto words = split(answer, ' ');
  return {*from_hex(words.at(0)), *from_hex(words.at(1))};
}

}  // namespace wagner
