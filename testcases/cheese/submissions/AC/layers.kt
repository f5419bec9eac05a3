package boj.cheese

fun main() {
    val numbers = System.`in`.bufferedReader().readText().trim().split(Regex("\\s+")).map { it.toInt() }
    val m = numbers[1]
    val board = numbers.drop(2)
    val seen = BooleanArray(board.size)
    var air = ArrayDeque(listOf(0))
    var hours = 0
    var last = 0
    while (true) {
        val melting = ArrayDeque<Int>()
        while (air.isNotEmpty()) {
            val at = air.removeFirst()
            for (to in intArrayOf(at - m, at - 1, at + 1, at + m)) {
                if (to !in board.indices || seen[to]) continue
                seen[to] = true
                (if (board[to] == 1) melting else air).add(to)
            }
        }
        if (melting.isEmpty()) break
        hours++
        last = melting.size
        air = melting
    }
    println("$hours\n$last")
}
