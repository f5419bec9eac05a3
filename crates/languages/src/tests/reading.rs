use judge_sandbox::Breakdown;
use judge_syntax::{Function, Import, Parsed, Syntax, Unreadable};

use super::grammar;

fn parse<'a>(language: &str, text: &'a str) -> Parsed<'a> {
    Parsed::parse(grammar(language), text.as_bytes()).unwrap()
}

#[test]
fn imports_are_found_in_code_and_not_in_comments_or_strings() {
    let header = |name: &str, quoted| Import::Header { name: name.into(), quoted };
    let c = "#include <a.h>\n/*\n#include \"no.h\"\n*/\n#ifdef X\n#  include \"b/c.h\"\n#endif\nint main( {";
    assert_eq!(parse("cpp", c).imports(), [header("a.h", false), header("b/c.h", true)]);
    for (language, text, modules) in [
        (
            "python",
            "'''\nimport no\n'''\nimport a.b as x, c\nif 1: from d import (\n  e)\nfrom . import f",
            "a/b c d d/e f",
        ),
        ("rust", "// mod no;\npub(crate) mod a; mod inline {}", "a"),
        ("javascript", "import x from './a.mjs';\nconst y = require(\"./b\"); // require('no')", "./a.mjs ./b"),
    ] {
        assert_eq!(
            parse(language, text).imports(),
            Vec::from_iter(modules.split(' ').map(|name| Import::Module(name.into())))
        );
    }
}

#[test]
fn declarations_and_conditional_code_are_told_from_the_rest() {
    let words =
        Syntax::of(grammar("kotlin"), b"// class No\nenum class A { X }\nfun f() = \"object No\"\n").words().unwrap();
    let kotlin = crate::Languages::new([]).unwrap().named("kotlin").unwrap();
    assert_eq!((kotlin.classes().unwrap().declared)(&words), ["A", "f"]);
    let code = parse("c", "int main() {\n#ifdef L\nno();\n#endif\nyes(); /* no */\n}").unconditional_code();
    assert!(!code.contains("no") && code.lines().nth(4).unwrap().starts_with("yes();"), "{code}");
}

#[test]
fn dense_data_and_letters_across_pieces_are_read() {
    let numbers = "1,".repeat(20_000);
    for (language, text) in [
        ("cpp", format!("int a[] = {{{numbers}}};")),
        ("kotlin", format!("val a = listOf({numbers})")),
        ("python", format!("if a:\n{}    {} = [{numbers}]", "    # a note\n".repeat(1000), "수".repeat(999))),
    ] {
        assert!(!parse(language, &text).root().has_error(), "{language}");
    }
}

#[test]
fn a_parser_that_aborts_costs_only_its_own_answer() {
    // Python's scanner overruns its buffer at this depth, and tree-sitter aborts.
    let nested: String = (0..520).map(|depth| format!("{}if 1:\n", " ".repeat(depth))).collect();
    let nested = format!("{nested}{}x = \"a\"\n", " ".repeat(520));
    let failure = Syntax::of(grammar("python"), nested.as_bytes()).words().unwrap_err();
    assert!(matches!(failure, Unreadable::Broken(Breakdown::Crashed(_))), "{failure}");
    assert_eq!(Syntax::of(grammar("python"), b"x = 1").words().unwrap(), ["x", "=", "1"]);
}

fn functions(language: &str, text: &str) -> Vec<String> {
    let describe = |function: Function| {
        let types: Vec<String> = function
            .parameters
            .iter()
            .map(|parameter| parameter.base.clone() + &"*".repeat(parameter.pointers))
            .collect();
        format!("{}{}({})", function.owner.map_or(String::new(), |owner| owner + "."), function.name, types.join(", "))
    };
    Parsed::parse(grammar(language), text.as_bytes()).unwrap().functions().into_iter().map(describe).collect()
}

#[test]
fn functions_are_found_with_their_owners_and_parameters() {
    assert_eq!(
        functions("c", "int *f(const int a[], long long **b) { int c = 1; } int g(void) {}"),
        ["f(int*, long long**)", "g()"]
    );
    assert_eq!(functions("cpp", "struct S { V& f(V& a) {} }; int T::g(int) {}"), ["S.f(V)", "T.g(int)"]);
    assert_eq!(functions("go", "func f(a, b int) {}\nfunc (s *S) G(c []int) {}"), ["f(int, int)", "S.G([]int)"]);
    assert_eq!(functions("rust", "impl S { fn f(&self, a: &[i32]) { fn g() {} } }"), ["S.f(&[i32])", "f.g()"]);
    assert_eq!(functions("javascript", "var f = function(a) {}; let x = 1; const g = () => 1;"), ["f()", "g()"]);
    assert_eq!(functions("kotlin", "class S {\n fun f(a: Int) = a\n}\n"), ["S.f()"]);
}
