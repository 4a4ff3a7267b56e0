#include "cli/groups.h"

int main(int argc, char** argv) {
  using namespace interlock::cli;
  return run_program(argc, argv, [](Command program) {
    add_data_commands(program);
    add_rules_commands(program);
  });
}
