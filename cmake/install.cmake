# Installs the headers with a CMake package and a pkg-config file, and describes the archives. No file names the
# prefix, so an installed tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/cellwise)
write_basic_package_version_file(cellwise-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(TARGETS cellwise EXPORT cellwise-targets FILE_SET HEADERS INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
list(TRANSFORM cellwise_io_components PREPEND cellwise_io_ OUTPUT_VARIABLE io_targets)
install(TARGETS cellwise_io_all ${io_targets} cellwise_mpi EXPORT cellwise-targets)
install(EXPORT cellwise-targets NAMESPACE cellwise:: DESTINATION ${package_dir})
install(FILES cmake/cellwise-config.cmake cmake/cellwise-dependencies.cmake
              ${PROJECT_BINARY_DIR}/cellwise-config-version.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
# Boost has no pkg-config file to require, so ours names its folder, unless that is our own.
set(pc_boost_include "\${includedir}")
if(cellwise_boost_include_dirs AND NOT CMAKE_INSTALL_FULL_INCLUDEDIR IN_LIST cellwise_boost_include_dirs)
    list(GET cellwise_boost_include_dirs 0 pc_boost_include)
    string(REPLACE " " "\\ " pc_boost_include "${pc_boost_include}")
endif()
configure_file(cmake/cellwise.pc.in cellwise.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/cellwise.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/cellwise)

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_SKIP_INSTALL_ALL_DEPENDENCY ON) # Only headers are installed, so nothing need be built first.
    set(CPACK_GENERATOR TGZ DEB)
    set(CPACK_PACKAGE_FILE_NAME cellwise-${PROJECT_VERSION})
    set(CPACK_PACKAGE_CONTACT "The cellwise maintainers")
    set(CPACK_PACKAGE_DESCRIPTION "A header-only library. The optional io/ and mpi/ headers need the suggested packages.")
    set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
    set(CPACK_SOURCE_IGNORE_FILES /build/ /[.]git)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_NAME libcellwise-dev)
    set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE all)
    set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libboost-dev (>= 1.74)")
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "nlohmann-json3-dev, zlib1g-dev, libstb-dev, libgif-dev, libzip-dev, mpi-default-dev")
    include(CPack)
endif()
