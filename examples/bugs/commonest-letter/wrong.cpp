// Counts in bytes.
#include <iostream>
#include <vector>
using namespace std;

int main() {
    vector<unsigned char> count(128);
    int best = 0;
    for (char c; cin >> c;) best = max<int>(best, ++count[c]);
    cout << best << endl;
}
