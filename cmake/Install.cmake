# What `cmake --install` copies, in two components: `programs`, and `library` for find_package(interlock).
# interlock_layer and interlock_helper have listed the targets.
include(CMakePackageConfigHelpers)
get_property(libraries GLOBAL PROPERTY INTERLOCK_LIBRARIES)
get_property(helpers GLOBAL PROPERTY INTERLOCK_HELPERS)

# `interlock` looks for its helpers in ../libexec, which a wheel's folders for scripts and data also give.
set(bin bin)
set(libexec libexec)
if(SKBUILD)
  set(bin ${SKBUILD_SCRIPTS_DIR})
  set(libexec ${SKBUILD_DATA_DIR}/libexec)
  set_target_properties(interlock ${helpers} PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
endif()
install(TARGETS interlock DESTINATION ${bin} COMPONENT programs)
install(TARGETS ${helpers} DESTINATION ${libexec} COMPONENT programs)

set(package lib/cmake/interlock)
install(TARGETS ${libraries} EXPORT interlock ARCHIVE DESTINATION lib COMPONENT library
        INCLUDES DESTINATION include/interlock)
install(DIRECTORY src/ DESTINATION include/interlock COMPONENT library
        FILES_MATCHING PATTERN *.h PATTERN python EXCLUDE PATTERN programs EXCLUDE)
install(EXPORT interlock NAMESPACE interlock:: FILE interlock-targets.cmake DESTINATION ${package} COMPONENT library)

# The layers are static, so their users link the packages that they do. Only a helper links MPI.
get_property(dependencies GLOBAL PROPERTY PACKAGES_FOUND)
list(REMOVE_ITEM dependencies MPI PkgConfig)
get_filename_component(dependency_prefix ${json_INCLUDE_DIR} DIRECTORY)
configure_file(cmake/interlock-config.cmake.in interlock-config.cmake @ONLY)
write_basic_package_version_file(interlock-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/interlock-config.cmake ${PROJECT_BINARY_DIR}/interlock-config-version.cmake
              cmake/FindLibTorch.cmake
        DESTINATION ${package} COMPONENT library)
