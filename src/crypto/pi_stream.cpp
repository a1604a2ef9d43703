#include "crypto/pi_stream.hpp"

asm(".pushsection .rodata\n"
    "wagner_embedded_pi_stream:\n"
    ".incbin \"" WAGNER_PI_STREAM_FILE
    "\"\n"
    ".popsection\n");

extern "C" [[gnu::visibility("hidden")]] const uint8_t wagner_embedded_pi_stream[];

namespace wagner {

std::vector<uint8_t> pi_stream(uint64_t bytes) {
  if (bytes > embedded_pi_stream_bytes) return compute_pi_stream(bytes);
  return {wagner_embedded_pi_stream, wagner_embedded_pi_stream + bytes};
}

}  // namespace wagner
