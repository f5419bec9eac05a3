const [n, m, ...board] = require("fs").readFileSync("/dev/stdin", "utf8").trim().split(/\s+/).map(Number);
const seen = new Set([0]);
let air = [0], hours = 0, last = 0;
for (;;) {
  const melting = [];
  for (const at of air) {
    for (const to of [at - m, at - 1, at + 1, at + m]) {
      if (to < 0 || to >= n * m || seen.has(to)) continue;
      seen.add(to);
      (board[to] ? melting : air).push(to);
    }
  }
  if (melting.length === 0) break;
  hours++;
  last = melting.length;
  air = melting;
}
console.log(hours + "\n" + last);
