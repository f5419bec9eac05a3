//! GoogleTest, Catch2, `go test` and `cargo test`.

use super::{assert_has, feedback, only_verdicts, outcomes, scores, starter};
use crate::test_dir::{TestDir, needs};

const SHOWN: &str = ", samples = ['*hown']";

/// The tests are of `twice`: a visible one on 1, and hidden ones on 2 and 617.
fn check_cpp(dir: &TestDir) {
    let source = |body: &str| format!("#include \"calc.h\"\nint twice(int n) {{ {body} }}\nint main() {{}}\n");
    for (student, body) in [
        ("crashes", "if (n == 2) __builtin_trap(); return 2 * n;"),
        ("right", "return 2 * n;"),
        ("wrong", "return n + 2;"),
    ] {
        dir.write(&format!("class/{student}/calc.cpp"), source(body))
            .write(&format!("class/{student}/calc.h"), "int twice(int n);\n");
    }
    dir.write("class/right/old.cpp", "int (").write("class/unwritten/calc.h", "int thrice(int n);\n");
    dir.write("class/broken/calc.cpp", "int twice(int n) { return n }")
        .write("class/broken/calc.h", "int twice(int n);\n");
    assert_eq!(scores(dir), ["broken 0", "crashes 66.67", "right 100", "unwritten 0", "wrong 33.33"]);
    assert_has(&feedback(dir, "wrong"), &["twice(1)", "3", "calc.cpp:2"], &["617"]);
    assert_has(&feedback(dir, "broken"), &["calc.cpp:1", "expected"], &[]);
    assert_has(&feedback(dir, "unwritten"), &["twice"], &["617"]);
}

#[test(slow)]
fn googletest_is_built_as_cmake_says_though_the_starter_does_not_compile() {
    needs!("g++", "cmake");
    let cmake = "cmake_minimum_required(VERSION 9.9)\nset(CMAKE_CXX_COMPILER /no/such/clang++)\nadd_compile_options(-fstandalone-debug)\nproject(hw CXX)\ninclude(FetchContent)\nFetchContent_Declare(googletest URL file:///nowhere.zip)\n\
        FetchContent_MakeAvailable(googletest)\nadd_library(calc src/calc.cpp)\ntarget_include_directories(calc PUBLIC include)\n\
        add_executable(all_tests tests/calc_test.cpp)\ntarget_compile_definitions(all_tests PRIVATE LARGE=617)\ntarget_link_libraries(all_tests calc c++ GTest::gtest_main)\n";
    let tests = "#include <gtest/gtest.h>\n#include \"calc.h\"\nstatic int call(int n) { return twice(n); }\nTEST(Calc, Shown) {\n  EXPECT_EQ(twice(1), 2);\n}\n\
        class Many : public testing::TestWithParam<int> {};\nTEST_P(Many, Hidden) { EXPECT_EQ(call(GetParam()), 2 * GetParam()); }\n\
        INSTANTIATE_TEST_SUITE_P(All, Many, testing::Values(2, LARGE));\nTEST(Calc, DISABLED_Later) {}\n";
    check_cpp(&starter(
        SHOWN,
        &[("CMakeLists.txt", cmake), ("tests/calc_test.cpp", tests), ("include/calc.h", ""), ("src/calc.cpp", "")],
    ));
}

#[test(slow)]
fn catch2_is_built_from_plain_files() {
    needs!("g++");
    let tests = "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n#include \"calc.h\"\nTEST_CASE(\"one, [sic] shown\", \"[a]\") {\n  REQUIRE(twice(1) == 2);\n}\n\
        TEST_CASE(\"two\") { SECTION(\"a\") { std::ofstream unused; CHECK(twice(2) == 4); } }\nSCENARIO(\"large\") {\n  REQUIRE(twice(617) == 1234);\n}\nTEST_CASE(\"later\", \"[.]\") {}\n";
    check_cpp(&starter(SHOWN, &[("tests.cpp", tests), ("calc.h", "int twice(int n);\n"), ("calc.cpp", "")]));
}

#[test(slow)]
fn go_lists_its_tests_without_a_solution() {
    needs!("go");
    let tests = "package calc\n\nimport (\n\t\"strings\"\n\t\"testing\"\n)\n\nvar secret = strings.Count(\"617\", \"\") + 613\n\n\
        func TestShown(t *testing.T) {\n\tif Twice(1) != 2 {\n\t\tt.Errorf(\"got %d, want 2\", Twice(1))\n\t}\n}\n\n\
        func TestTwo(t *testing.T) {\n\tt.Run(\"a\", func(t *testing.T) { _ = 1 / (Twice(2) - 5) })\n}\n\n\
        func TestLarge(t *testing.T) {\n\tif Twice(secret) != 1234 {\n\t\tt.Fail()\n\t}\n}\n\nfunc TestLater(t *testing.T) { t.Skip() }\n";
    let dir = starter(SHOWN, &[("README.md", ""), ("calc/calc_test.go", tests)]);
    dir.write("class/panics/work.go", "package calc\nfunc Twice(n int) int { if n == 2 { return 5 }; return 2 * n }");
    dir.write("class/right/main.go", "package main\nfunc Twice(n int) int { return 2 * n }");
    dir.write("class/wrong/work.go", "package calc\nfunc Twice(n int) int { return n + 2 }");
    assert_eq!(scores(&dir), ["panics 66.67", "right 100", "wrong 33.33"]);
    assert_has(&feedback(&dir, "wrong"), &["got 3, want 2", "work.go:2"], &["617"]);
    dir.write("hw/calc/go.mod", "module calc")
        .run("run class/right")
        .expect(3, &["hw/calc/ is a Go module of its own"]);
}

#[test(slow)]
fn cargo_runs_the_teachers_tests_wherever_they_stand() {
    needs!("cargo");
    let manifest =
        "[package]\nname = \"calc\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[dev-dependencies]\nitoa = \"1\"\n";
    let stub = "/// ```\n/// assert_eq!(calc::twice(3), 6);\n/// ```\npub fn twice(_: u32) -> u32 { todo!() }\n\
        #[cfg(test)]\nmod tests {\n    #[test]\n    fn two() { assert_eq!(super::twice(2), 4); }\n}\n";
    let tests = "#[test]\nfn shown() {\n    assert_eq!(itoa::Buffer::new().format(calc::twice(1)), \"2\");\n}\n\
        #[test]\nfn hidden() {\n    assert_eq!(calc::half(1234), 617);\n    assert!(std::path::Path::new(env!(\"CARGO_MANIFEST_DIR\")).exists());\n}\n#[test]\n#[ignore]\nfn later() {}\n";
    let dir = starter(SHOWN, &[("Cargo.toml", manifest), ("src/lib.rs", stub), ("tests/all.rs", tests)]);
    let source = |twice: &str| {
        format!(
            "pub fn twice(n: u32) -> u32 {{ {twice} }}\npub fn half(n: u32) -> u32 {{ n / 2 }}\n#[cfg(test)]\nmod tests {{ #[test] fn two() {{}} }}\n"
        )
    };
    assert_eq!(only_verdicts(&dir.write("lib.rs", source("2 * n")).judged("lib.rs")), "AC AC AC AC");
    let judged = dir.write("lib.rs", source("n + 3")).judged("lib.rs");
    assert_eq!(
        outcomes(&judged),
        ["tests/all/shown WA", "src/lib/tests/two WA", "tests/all/hidden AC", "doc/src/lib.rs - twice (line 1) AC"]
    );
    dir.write("kim/src/lib.rs", source("rand::random()"))
        .write("kim/Cargo.toml", manifest.replace("dev-", "") + "rand = \"0.8\"");
    dir.run("run kim").expect(3, &["`rand`"]);
}

#[test(slow)]
fn tests_find_their_files_and_programs_as_from_the_build_folder_and_may_capture_output() {
    needs!("g++", "cmake");
    let cmake = "project(hw CXX)\nfind_package(GTest)\nadd_executable(all_tests tests/all.cpp calc.cpp)\nadd_executable(app main.cpp calc.cpp)\n";
    let tests = "#include <gtest/gtest.h>\nvoid greet();\n\
        TEST(Calc, Prints) { testing::internal::CaptureStdout(); greet(); EXPECT_EQ(testing::internal::GetCapturedStdout(), \"hi\\n\"); }\n\
        TEST(Calc, Runs) { EXPECT_EQ(system(\"./app | cmp - ../tests/hi.txt\"), 0); }\n";
    let files = [
        ("CMakeLists.txt", cmake),
        ("tests/all.cpp", tests),
        ("tests/hi.txt", "hi\n"),
        ("calc.cpp", "void greet() {}"),
        ("main.cpp", "void greet();\nint main() { greet(); }"),
    ];
    let dir = starter("", &files);
    dir.write("class/right/calc.cpp", "#include <cstdio>\nvoid greet() { puts(\"hi\"); }")
        .write("class/wrong/calc.cpp", "void greet() { }");
    assert_eq!(scores(&dir), ["right 100", "wrong 0"]);
    let confined = dir.judged("class/right --sandbox landlock");
    assert!(confined["verdict"] == "JE" && !only_verdicts(&confined).contains("RE"), "{confined}");
}
