#include <algorithm>
#include <fstream>

int main() {
    int a, b, c, d;
    std::ifstream("fence.in") >> a >> b >> c >> d;
    std::ofstream("fence.out") << b - a + d - c - std::max(0, std::min(b, d) - std::max(a, c)) << '\n';
}
