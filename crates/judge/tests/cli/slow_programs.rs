//! Slow inputs that no shape has, and that the climb on counted work puts together.

use crate::test_dir::{TestDir, needs};
use crate::validators::validator;

/// Dijkstra's algorithm, which goes through a vertex's edges again for each stale entry in its heap.
const STALE_ENTRIES: &str = "#include <cstdio>\n#include <queue>\n#include <vector>
int main() {
    int n, m;
    scanf(\"%d %d\", &n, &m);
    std::vector<std::vector<std::pair<int, int>>> edges(n + 1);
    for (int from, to, weight; m-- && scanf(\"%d %d %d\", &from, &to, &weight);) edges[from].push_back({to, weight});
    std::vector<long long> distance(n + 1, 1LL << 60);
    std::priority_queue<std::pair<long long, int>> heap;
    for (heap.push({distance[1] = 0, 1}); !heap.empty();) {
        int from = heap.top().second;
        heap.pop();
        for (auto [to, weight] : edges[from])
            if (distance[from] + weight < distance[to]) heap.push({-(distance[to] = distance[from] + weight), to});
    }
    printf(\"%lld\\n\", distance[n]);
}";

#[test(slow)]
fn dijkstra_without_the_check_for_stale_entries_is_broken_from_a_spec_and_from_a_validator() {
    needs!("g++");
    let dir = TestDir::new();
    dir.write("sol.cpp", STALE_ENTRIES)
        .write("in.spec", "n: int(2..10^5), m: int(1..2*10^5)\ngraph(n, m, directed, weight = 1..10^9)");
    let body = "int n = inf.readInt(2, 1e5); inf.readSpace(); int m = inf.readInt(1, 2e5); inf.readEoln();
        while (m--) { inf.readInt(1, n); inf.readSpace(); inf.readInt(1, n); inf.readSpace(); inf.readInt(1, 1e9); inf.readEoln(); }";
    dir.write("v.cpp", validator(body));
    for source in ["--spec in.spec", "--validator v.cpp"] {
        let findings = dir.findings(&format!("stress sol.cpp {source} --maximize time --time 3m --time-limit 1s"));
        assert_eq!(Vec::from_iter(findings.iter().map(|finding| &finding["verdict"])), ["TLE"], "{source}");
    }
}
