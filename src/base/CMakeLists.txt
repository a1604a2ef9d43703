wagner_library(base fmt::fmt nlohmann_json::nlohmann_json PkgConfig::libhwy)
target_link_libraries(wagner_base PRIVATE tomlplusplus::tomlplusplus)
# Kernels are built for AVX2, AVX-512 and the portable target only.
target_compile_definitions(wagner_base PUBLIC
  "$<BUILD_INTERFACE:HWY_DISABLED_TARGETS=(~(HWY_AVX2|HWY_AVX3|HWY_BASELINE_TARGETS|HWY_SCALAR|HWY_EMU128))>")
