# needs: g++:g++ cmake:cmake /usr/include/gtest/gtest.h:libgtest-dev /usr/include/catch2/catch.hpp:catch2
