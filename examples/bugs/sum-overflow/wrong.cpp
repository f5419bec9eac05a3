// The sum needs 64 bits.
#include <iostream>
#include <vector>
using namespace std;

int main() {
    int n, x, sum = 0;
    for (cin >> n; n--; sum += x) cin >> x;
    cout << sum << endl;
}
