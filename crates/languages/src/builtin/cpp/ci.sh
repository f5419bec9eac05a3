# needs: g++:g++ cmake:cmake /usr/include/gtest/gtest.h:libgtest-dev /usr/include/catch2/catch.hpp:catch2
g++ -std=gnu++17 -fsyntax-only -Wall -Wextra -Werror testlib/runtime.cpp
g++ -std=gnu++20 -fsyntax-only -Wall -Wextra -Werror -Wno-unused-variable -x c++ testlib/testlib.h
