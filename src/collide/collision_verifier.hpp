// Checks a collision by hashing both messages in full, without any shortcut of the search.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "base/verdict.hpp"
#include "collide/collision_problem.hpp"

namespace wagner {

using MessagePair = std::array<std::vector<uint8_t>, 2>;

// The first bits of the message's digest, as a hex number.
std::string truncated_digest(const CollisionProblem& problem, std::span<const uint8_t> message);

Verdict verify_collision(const CollisionProblem& problem, const MessagePair& messages);

// A solutions.json, or what `wagner collide --json` printed.
Verdict verify_collision_document(const CollisionProblem& problem, const Table& document);

// Two messages in hex, as a person typed them.
Verdict verify_typed_collision(const CollisionProblem& problem, const std::string& text,
                               const std::string& file_name);

}  // namespace wagner
