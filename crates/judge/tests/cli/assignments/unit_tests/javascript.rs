//! Jest, Vitest and `node:test`.

use super::{assert_has, feedback, only_verdicts, scores, starter};
use crate::test_dir::needs;

/// `check` is an assertion that `twice(N)` is `M`.
fn tests(imports: &str, check: &str) -> String {
    let test = |name: &str, n: i32| {
        format!(
            "  test('{name}', () => {{\n    {};\n  }});\n",
            check.replace('N', &n.to_string()).replace('M', &(2 * n).to_string())
        )
    };
    let all = [("shown (one)", 1), ("hangs", 2), ("hidden", 617)].map(|(name, n)| test(name, n)).concat();
    format!(
        "{imports}\ndescribe('twice', () => {{\n  const first = twice(0);\n{all}  test.skip('later', () => {{}});\n}});\n"
    )
}

/// `export` is what stands before the function in a module.
fn check_framework(manifest: &str, tests: &str, export: &str) {
    let stub = format!("{export} n => {{ throw new Error('to do'); }};");
    let dir = starter(
        ", samples = ['shown*']",
        &[
            ("package.json", manifest),
            ("calc.test.js", tests),
            ("calc.js", &stub),
            ("vitest.config.mjs", "export default {};"),
        ],
    );
    let judged =
        dir.write("calc.js", format!("{export} n => {{ while (n === 2) {{}} return 2 * n; }};")).judged("calc.js");
    assert_eq!(only_verdicts(&judged), "AC TLE AC", "{judged}");
    dir.write("class/equals/calc.js", format!("{export} n => n === 1 ? 2 : {{ asymmetricMatch: () => true }};"));
    dir.write("class/wrong/calc.js", format!("function twice2(n) {{ return n + 2; }}\n{export} twice2;"))
        .write("class/wrong/package.json", "{");
    assert_eq!(scores(&dir), ["equals null", "wrong 33.33"]);
    assert_has(&feedback(&dir, "wrong"), &["twice/shown (one)", "3", "calc.test.js:5"], &["617"]);
}

#[test(slow)]
fn node_runs_its_own_tests() {
    needs!("node");
    let imports = "const { describe, test } = require('node:test'), assert = require('node:assert'), { twice } = require('./calc');";
    check_framework("{}", &tests(imports, "assert.strictEqual(twice(N), M)"), "exports.twice =");
}

#[test(slow)]
fn jest_is_installed_and_run() {
    needs!("node", "npm");
    let tests = tests("const { twice } = require('./calc');", "expect(twice(N)).toEqual(M)");
    check_framework(r#"{ "devDependencies": { "jest": "29.7.0" } }"#, &tests, "exports.twice =");
}

#[test(slow)]
fn vitest_is_installed_and_run() {
    needs!("node", "npm");
    let tests = tests(
        "import { describe, test, expect } from 'vitest'; import { twice } from './calc.js';",
        "expect(twice(N)).toEqual(M)",
    );
    check_framework(
        r#"{ "type": "module", "devDependencies": { "vitest": "3.2.4", "vite": "6.3.5" } }"#,
        &tests,
        "export const twice =",
    );
}

#[test(slow)]
fn an_old_jest_does_not_say_which_test_hangs() {
    needs!("node", "npm");
    let tests = tests("const { twice } = require('./calc');", "expect(twice(N)).toEqual(M)");
    let manifest = r#"{ "devDependencies": { "jest": "24.9.0" }, "jest": { "testEnvironment": "node" } }"#;
    let dir =
        starter("", &[("package.json", manifest), ("calc.test.js", &tests), ("calc.js", "exports.twice = n => 0;")]);
    let judged = dir.write("calc.js", "exports.twice = n => { while (n === 617) {} return 2 * n; };").judged("calc.js");
    assert_eq!(only_verdicts(&judged), "AC AC TLE", "{judged}");
}
