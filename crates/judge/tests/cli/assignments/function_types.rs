//! Every type, into a function and out again, in every language.

use super::{project, set};
use crate::test_dir::has;

/// `tests` are inputs with their answers. A program is its compiler, its file's name and its text.
fn all_accepted(signature: &str, tests: &[(&str, &str)], programs: &[(&str, &str, &str)]) {
    let dir = project("");
    set(&dir, &format!("function = '{signature}'\ntime_limit = '5s'"));
    for (number, (input, answer)) in tests.iter().enumerate() {
        dir.write(&format!("t/{number}.in"), input).write(&format!("t/{number}.ans"), answer);
    }
    let judged =
        programs.iter().filter(|(tool, ..)| has(tool)).map(|(_, name, text)| dir.write(name, text).judged(name));
    let failures: Vec<String> = judged.filter(|own| own["verdict"] != "AC").map(|own| own.to_string()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test(slow)]
fn scalars_and_strings_arrive_whole_whatever_else_is_printed() {
    all_accepted(
        "pick_text(a: int, b: long, c: float, d: bool, s: str) -> str",
        &[
            (
                "-2147483648\n9007199254740991\n0.25\ntrue\n\"a \\\"b\\\"\\n\\\\ 한\\u001e\"",
                "\"a \\\"b\\\"\\n\\\\ 한\\u001e\"",
            ),
            ("-2147483648\n9007199254740991\n0.25\ntrue\n\"\"", "\"\""),
            ("1\n1\n1\nfalse\n\"x\"", "\"no\""),
        ],
        &[
            (
                "python3",
                "a.py",
                "print('hi')\nn = int(input())\ndef pick_text(a, b, c, d, s):\n    print(1, end='')\n    return s if (a, b, c, d) == (-2**31, 2**53 - 1, .25, True) else 'no'\nexit()",
            ),
            (
                "pypy3",
                "a.pypy",
                "class Solution:\n    def pickText(self, a: int, b: int, c: float, d: bool, s: Optional[str]):\n        return s if d else 'no'",
            ),
            (
                "node",
                "a.js",
                "console.log('hi');\nconst pickText = (a, b, c, d, s) => a === -(2**31) && b === 2**53 - 1 && c === .25 && d ? s : 'no';\nprocess.exit(1);",
            ),
            (
                "gcc",
                "a.c",
                "#include <stdio.h>\nconst char *pick_text(int a, long long b, double c, int d, char *s) { printf(\"hi\"); return a < 0 && b == 9007199254740991 && c == .25 && d ? s : \"no\"; }\nint main(void) { return 1; }",
            ),
            (
                "g++",
                "a.cpp",
                "#include <string>\n#include <iostream>\nstd::string pick_text(int a, long long b, double c, bool d, const std::string &s) { std::cout << 1; return a < 0 && b == 9007199254740991 && c == .25 && d ? s : \"no\"; }\nint main() { return 1; }",
            ),
            (
                "javac",
                "a.java",
                "public class Lab { static String pickText(int a, long b, double c, boolean d, String s) { System.out.print(1); return a < 0 && b == 9007199254740991L && c == .25 && d ? s : \"no\"; } }",
            ),
            (
                "kotlinc",
                "a.kt",
                "fun pickText(a: Int, b: Long, c: Double, d: Boolean, s: String) = if (a < 0 && b == 9007199254740991L && c == .25 && d) s else \"no\"",
            ),
            (
                "rustc",
                "a.rs",
                "fn pick_text(a: i32, b: i64, c: f64, d: bool, s: &str) -> String { print!(\"1\"); if a < 0 && b == 9007199254740991 && c == 0.25 && d { s } else { \"no\" }.into() }\nfn main() { panic!() }",
            ),
            (
                "go",
                "a.go",
                "package main\nimport \"fmt\"\nfunc pickText(a int, b int64, c float64, d bool, s string) string { fmt.Print(1); if a < 0 && b == 9007199254740991 && c == .25 && d { return s }; return \"no\" }\nfunc main() { panic(1) }",
            ),
        ],
    );
}

#[test(slow)]
fn tuples_maps_optionals_and_deep_lists() {
    all_accepted(
        "f(deep: list[list[list[int]]], m: dict[int, str], o: Optional[int], t: tuple[int, str]) -> tuple[dict[int, str], Optional[int], list[list[list[int]]]]",
        &[
            (
                "[[[1, 2], []], []]\n{\"10\": \"a\", \"2\": \"b\"}\n5\n[7, \"c\"]",
                "[{\"2\": \"b\", \"7\": \"c\", \"10\": \"a\"}, 5, [[[1, 2], []], []]]",
            ),
            ("[]\n{}\nnull\n[-1, \"\"]", "[{\"-1\": \"\"}, null, []]"),
        ],
        &[
            (
                "python3",
                "a.py",
                "def f(deep, m, o, t):\n    assert type(t) is tuple and all(type(k) is int for k in m)\n    return {**m, t[0]: t[1]}, o, deep",
            ),
            ("node", "a.js", "function f(deep, m, o, t) { m[t[0]] = t[1]; return [m, o, deep]; }"),
            (
                "g++",
                "a.cpp",
                "class Solution { public: tuple<unordered_map<int, string>, optional<int>, vector<vector<vector<int>>>> f(vector<vector<vector<int>>> &deep, unordered_map<int, string> m, optional<int> o, pair<int, string> t) { m.insert(t); return {m, o, deep}; } };",
            ),
            (
                "javac",
                "a.java",
                "class Solution { public Object[] f(List<List<int[]>> deep, Map<Integer, String> m, Integer o, Object[] t) { m.put((Integer) t[0], (String) t[1]); return new Object[] {m, o, deep}; } }",
            ),
            (
                "kotlinc",
                "a.kt",
                "class Solution { fun f(deep: List<Array<IntArray>>, m: Map<Int, String>, o: Int?, t: Pair<Int, String>) = Triple(m + t, o, deep) }",
            ),
            (
                "rustc",
                "a.rs",
                "use std::collections::HashMap;\nimpl Solution { pub fn f(deep: Vec<Vec<Vec<i32>>>, mut m: HashMap<i32, String>, o: Option<i32>, t: (i32, String)) -> (HashMap<i32, String>, Option<i32>, Vec<Vec<Vec<i32>>>) { m.insert(t.0, t.1); (m, o, deep) } }",
            ),
            (
                "go",
                "a.go",
                "func f(deep [][][]int, m map[int]string, o *int, t struct{ a int; b string }) (map[int]string, *int, [][][]int) { m[t.a] = t.b; return m, o, deep }",
            ),
        ],
    );
}

#[test(slow)]
fn linked_lists_and_trees_as_leetcode_has_them() {
    // The tree becomes the left child of a root that has the list's second value.
    all_accepted(
        "graft(head: ListNode, root: TreeNode) -> TreeNode",
        &[("[1, 2, 3]\n[4, null, 5, 6]", "[2, 4, null, null, 5, 6]"), ("[8, 9]\n[]", "[9]"), ("[]\n[]", "[]")],
        &[
            ("python3", "a.py", "def graft(head, root):\n    return head and TreeNode(head.next.val, root)"),
            ("node", "a.js", "var graft = function(head, root) { return head && new TreeNode(head.next.val, root); };"),
            (
                "gcc",
                "a.c",
                "struct TreeNode* graft(struct ListNode* head, struct TreeNode* root) { if (!head) return NULL; struct TreeNode *t = calloc(1, sizeof *t); t->val = head->next->val; t->left = root; return t; }",
            ),
            (
                "g++",
                "a.cpp",
                "class Solution { public: TreeNode* graft(ListNode* head, TreeNode* root) { return head ? new TreeNode(head->next->val, root, nullptr) : nullptr; } };",
            ),
            (
                "javac",
                "a.java",
                "class Solution { public TreeNode graft(ListNode head, TreeNode root) { return head == null ? null : new TreeNode(head.next.val, root, null); } }",
            ),
            (
                "kotlinc",
                "a.kt",
                "class Solution { fun graft(head: ListNode?, root: TreeNode?): TreeNode? = head?.let { TreeNode(it.next!!.`val`).apply { left = root } } }",
            ),
            (
                "rustc",
                "a.rs",
                "use std::{cell::RefCell, rc::Rc};\nimpl Solution { pub fn graft(head: Option<Box<ListNode>>, root: Option<Rc<RefCell<TreeNode>>>) -> Option<Rc<RefCell<TreeNode>>> { Some(Rc::new(RefCell::new(TreeNode { val: head?.next?.val, left: root, right: None }))) } }",
            ),
            (
                "go",
                "a.go",
                "func graft(head *ListNode, root *TreeNode) *TreeNode { if head == nil { return nil }; return &TreeNode{head.Next.Val, root, nil} }",
            ),
        ],
    );
}

#[test(slow)]
fn a_function_may_change_its_argument() {
    all_accepted(
        "scale(k: float, grid: list[list[float]]) -> None",
        &[("0.1\n[[3, 1], [2]]", "[[0.3, 0.1], [0.2]]"), ("2\n[]", "[]")],
        &[
            ("python3", "a.py", "def scale(k, grid):\n    grid[:] = [[x * k for x in row] for row in grid]"),
            (
                "node",
                "a.mjs",
                "export function scale(k, grid) { for (const row of grid) row.forEach((x, at) => row[at] *= k); }",
            ),
            (
                "gcc",
                "a.c",
                "void scale(double k, double** grid, int n, int* m) { for (int i = 0; i < n; i++) for (int j = 0; j < m[i]; j++) grid[i][j] *= k; }",
            ),
            (
                "g++",
                "a.cpp",
                "void scale(double k, vector<vector<double>>& grid) { for (auto &row : grid) for (auto &x : row) x *= k; }",
            ),
            (
                "javac",
                "a.java",
                "public void scale(double k, double[][] grid) { for (double[] row : grid) Arrays.setAll(row, at -> row[at] * k); }",
            ),
            (
                "rustc",
                "a.rs",
                "fn scale(k: f64, grid: &mut [Vec<f64>]) { grid.iter_mut().flatten().for_each(|x| *x *= k) }",
            ),
            (
                "go",
                "a.go",
                "func scale(k float64, grid [][]float64) { for _, row := range grid { for at := range row { row[at] *= math.Abs(k) } } }",
            ),
        ],
    );
}

#[test]
fn lists_and_linked_lists_come_back() {
    all_accepted(
        "tail(words: list[str]) -> list[str]",
        &[("[\"ab\", \"c d\", \"\"]", "[\"c d\", \"\"]"), ("[\"ab\"]", "[]")],
        &[
            (
                "gcc",
                "a.c",
                "char** tail(char** words, int wordsSize, int* returnSize) { *returnSize = wordsSize - 1; return words + 1; }",
            ),
            ("python3", "a.py", "def tail(words):\n    yield from words[1:]"),
        ],
    );
    all_accepted(
        "tail(head: ListNode) -> ListNode",
        &[("[1, 2, 3]", "[2, 3]"), ("[1]", "[]")],
        &[
            ("python3", "a.py", "def tail(head): return head.next"),
            ("node", "a.js", "module.exports = { tail: (head) => head.next };"),
            (
                "gcc",
                "a.c",
                "struct ListNode { int val; struct ListNode *next; };\nstruct ListNode* tail(struct ListNode* head) { return head->next; }",
            ),
            ("g++", "a.cpp", "ListNode* tail(ListNode* head) { return head->next; }"),
            ("javac", "a.java", "class Solution { ListNode tail(ListNode head) { return head.next; } }"),
            ("rustc", "a.rs", "fn tail(head: Option<Box<ListNode>>) -> Option<Box<ListNode>> { head?.next }"),
            ("go", "a.go", "func Tail(head *ListNode) *ListNode { return head.Next }"),
        ],
    );
}

#[test]
fn what_beginners_leave_around_a_function_does_no_harm() {
    all_accepted(
        "total(numbers: list[int]) -> int",
        &[("[1, 2]", "3")],
        &[
            (
                "python3",
                "a.py",
                "def ask():\n    while True:\n        try: return int(input())\n        except: print('again')\nask()\ndef total(a): return sum(a)",
            ),
            ("python3", "a.py", "def total(a): return sum(a)\ntotal = total([4])"),
            ("node", "a.js", "export default function total(a) { return a[0] + a[1]; }"),
            (
                "g++",
                "a.cpp",
                "#include <iostream>\nint total(int a[], int n) { return a[0] + a[n - 1]; }\nint main() { std::cout << 1; }",
            ),
        ],
    );
}
