# A project of its own, which uses an installed Interlock.
cmake_minimum_required(VERSION 3.25)
project(interlock_examples LANGUAGES CXX)

find_package(interlock 0.1 REQUIRED)

add_executable(code_reports code_reports.cpp)
target_link_libraries(code_reports PRIVATE interlock::text)
