# For ci/package: the wheel takes the programs that are installed in STAGED, and compiles nothing.
cmake_minimum_required(VERSION 3.25)
project(PlumblineWheel LANGUAGES NONE)

install(DIRECTORY "${STAGED}/bin/" DESTINATION "${SKBUILD_SCRIPTS_DIR}" USE_SOURCE_PERMISSIONS
        COMPONENT programs)
install(DIRECTORY "${STAGED}/share" DESTINATION "${SKBUILD_DATA_DIR}" COMPONENT programs)
