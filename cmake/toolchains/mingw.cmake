# Debian's MinGW-w64, with tests run under Wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
set(CMAKE_PREFIX_PATH /usr/x86_64-w64-mingw32)
set(CMAKE_CXX_FLAGS_INIT -Wa,-mbig-obj)
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(CMAKE_DISABLE_FIND_PACKAGE_GIF ON) # Debian has no giflib for MinGW.
include(${CMAKE_CURRENT_LIST_DIR}/host_headers.cmake)
