wagner_test(fs wagner_fs wagner_base PkgConfig::libxxhash)
# wiretap.cpp sees the library's writes and syncs on their way to the kernel.
target_link_options(test_fs PRIVATE LINKER:--wrap=pwrite,--wrap=fdatasync)
