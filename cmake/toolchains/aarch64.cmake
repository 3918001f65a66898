# Debian's cross compiler for 64-bit Arm, with tests run under qemu. `./dev matrix aarch64` fills build/arm64-libraries.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)
set(CMAKE_PREFIX_PATH ${CMAKE_CURRENT_LIST_DIR}/../../build/arm64-libraries/usr)
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi) # notes about the calling convention of g++ 10
include(${CMAKE_CURRENT_LIST_DIR}/host_headers.cmake)
