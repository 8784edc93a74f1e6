// Prints the bytes and the cores that the control groups under a mock root folder allow.
#include "runtime/quotas.hpp"

#include <iostream>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::cout << zdd::detail::memory_left_in_groups(argv[1]) << ' '
            << zdd::detail::cores_in_groups(argv[1]) << '\n';
}
