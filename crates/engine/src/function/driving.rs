//! Adds a driver to a source, language by language.
//!
//! Whatever is added to the submission's own file goes on its first line or after its last, so its lines keep their numbers.

use judge_model::{Blob, CompileError, Error, Files};
use judge_problem::{Signature, Type};
use judge_syntax::{Function, Grammar, Syntax, Unreadable};

use super::declaration::spelled;
use super::{Misfit, c, complaint, definitions};
use crate::source::Driver;
use crate::{Built, Engine, Source, Variant};

/// The packages that LeetCode imports for Go, each with a member by which to use it.
const GO_PACKAGES: [(&str, &str); 11] = [
    ("bytes", "Equal"),
    ("container/heap", "Init"),
    ("container/list", "New"),
    ("fmt", "Sprint"),
    ("math", "Abs"),
    ("math/bits", "Len"),
    ("slices", "Max[[]int]"),
    ("sort", "Ints"),
    ("strconv", "Itoa"),
    ("strings", "Join"),
    ("unicode", "IsUpper"),
];

/// `ListNode` and `TreeNode` as LeetCode defines them.
fn node_types(grammar: Grammar) -> [&'static str; 2] {
    match grammar {
        Grammar::C => [
            "struct ListNode { int val; struct ListNode *next; };",
            "struct TreeNode { int val; struct TreeNode *left, *right; };",
        ],
        Grammar::Cpp => [
            "struct ListNode { int val; ListNode *next; ListNode(int v = 0, ListNode *n = nullptr) : val(v), next(n) {} };",
            "struct TreeNode { int val; TreeNode *left, *right; TreeNode(int v = 0, TreeNode *l = nullptr, TreeNode *r = nullptr) : val(v), left(l), right(r) {} };",
        ],
        Grammar::Go => [
            "type ListNode struct { Val int; Next *ListNode }",
            "type TreeNode struct { Val int; Left, Right *TreeNode }",
        ],
        Grammar::Java => [
            "class ListNode { int val; ListNode next; ListNode() {} ListNode(int v) { val = v; } ListNode(int v, ListNode n) { val = v; next = n; } }",
            "class TreeNode { int val; TreeNode left, right; TreeNode() {} TreeNode(int v) { val = v; } TreeNode(int v, TreeNode l, TreeNode r) { val = v; left = l; right = r; } }",
        ],
        Grammar::Kotlin => [
            "class ListNode(var `val`: Int) { var next: ListNode? = null }",
            "class TreeNode(var `val`: Int) { var left: TreeNode? = null; var right: TreeNode? = null }",
        ],
        Grammar::Rust => [
            "#[derive(PartialEq, Eq, Clone, Debug)] pub struct ListNode { pub val: i32, pub next: Option<Box<ListNode>> } \
             impl ListNode { #[allow(dead_code)] pub fn new(val: i32) -> Self { Self { val, next: None } } }",
            "type JudgeLink = Option<std::rc::Rc<std::cell::RefCell<TreeNode>>>; \
             #[derive(PartialEq, Eq, Debug)] pub struct TreeNode { pub val: i32, pub left: JudgeLink, pub right: JudgeLink } \
             impl TreeNode { #[allow(dead_code)] pub fn new(val: i32) -> Self { Self { val, left: None, right: None } } }",
        ],
        Grammar::Python | Grammar::JavaScript => ["", ""],
    }
}

struct Work<'a> {
    signature: &'a Signature,
    grammar: Grammar,
    syntax: Syntax<'a>,
    /// The submission's main file as it came, and what it defines.
    text: &'a str,
    functions: Vec<Function>,
    /// The definitions of the nodes that the signature needs and the submission lacks.
    nodes: String,
    /// As on LeetCode, a C or C++ file that includes nothing has the usual headers.
    includes_nothing: bool,
    /// The definition to call, where the syntax shows one.
    function: Option<Function>,
    source: Source,
    driver: Driver,
}

/// The inner error is for a function that plainly cannot be called.
pub(crate) fn with_driver(
    engine: &Engine,
    source: &Source,
    signature: &Signature,
) -> Result<Result<Source, CompileError>, Error> {
    let unsupported = |why: &str| {
        Error::problem(format!("{} is in {}, {why}. It must be graded by hand", source.name, source.language.title()))
    };
    let grammar = source.language.grammar().ok_or_else(|| unsupported("in which the judge cannot call a function"))?;
    if let Some(kind) = signature.types().find(|kind| grammar == Grammar::C && !c::can_pass(kind)) {
        return Err(unsupported(&format!("which has no usual way to pass a {kind}")));
    }
    let text = source.text();
    let unreadable = |why: Unreadable| unsupported(&format!("and {why}"));
    let syntax = Syntax::of(grammar, text.as_bytes());
    let functions = syntax.functions().map_err(unreadable)?;
    let mut work = Work {
        signature,
        grammar,
        syntax,
        text: &text,
        function: definitions(signature, functions.clone()).into_iter().next(),
        functions,
        nodes: lacking_nodes(signature, grammar, source),
        includes_nothing: matches!(grammar, Grammar::C | Grammar::Cpp)
            && syntax.imports().map_err(unreadable)?.is_empty(),
        source: Source { project: source.project.filter(|_| grammar == Grammar::Rust), ..source.clone() },
        driver: Driver { compiled: source.compiled.clone(), ..Driver::default() },
    };
    match grammar {
        Grammar::Python => {
            work.driver.start = Some(work.add("judge_driver.py", include_str!("../drivers/judge_driver.py")))
        }
        Grammar::JavaScript => work.javascript().map_err(unreadable)?,
        Grammar::Java | Grammar::Kotlin => work.jvm(jvm_driver(engine)?).map_err(unreadable)?,
        Grammar::Cpp if work.takes_sizes() && work.c().is_ok() => {}
        Grammar::Cpp => work.cpp(),
        Grammar::Rust => work.rust().map_err(unreadable)?,
        Grammar::Go => work.go().map_err(unreadable)?,
        // In a file that does not parse, the compiler is the one to say what is wrong.
        Grammar::C => match work.c() {
            Err(misfit) if syntax.first_error() == Ok(None) => return Ok(Err(complaint(source, signature, misfit))),
            Err(_) => work.include_in("judge_driver.c", "", "#error judge_driver cannot call it"),
            Ok(()) => {}
        },
    }
    Ok(Ok(Source { driver: Some(work.driver), ..work.source }))
}

/// Whether a signature has linked lists, and whether it has trees.
fn uses_nodes(signature: &Signature) -> [bool; 2] {
    [Type::Linked, Type::Tree].map(|node| signature.types().any(|kind| kind.has(&|own| *own == node)))
}

fn lacking_nodes(signature: &Signature, grammar: Grammar, source: &Source) -> String {
    let defines = |name: &str, blob: &Blob| {
        blob.bytes().is_ok_and(|text| Syntax::of(grammar, &text).defines_type(name) == Ok(true))
    };
    let all = ["ListNode", "TreeNode"].into_iter().zip(uses_nodes(signature)).zip(node_types(grammar));
    let lacking = all.filter(|((name, is_used), _)| *is_used && !source.files.values().any(|blob| defines(name, blob)));
    lacking.flat_map(|(_, definition)| [definition, "\n"]).collect()
}

/// The classes of the JVM's driver, which is built once for all submissions.
fn jvm_driver(engine: &Engine) -> Result<Files, Error> {
    let source = Source::of_text(
        "JudgeDriver.java",
        engine.languages.named("java")?,
        include_str!("../drivers/JudgeDriver.java"),
    )?;
    // A course's flags may be too strict for it.
    let plan = crate::build::BuildPlan { flags: Vec::new(), ..engine.plan(&source, "standard", Variant::Plain)? };
    match engine.program(plan, "standard")? {
        Built::Program(driver) => driver.undisturbed(|_| {
            let classes = judge_problem::read_folder(&driver.folder.join("classes"))
                .map_err(|error| Error::machine(error.message))?;
            classes
                .into_iter()
                .map(|(name, class)| Ok((format!("classes/{name}"), Blob::from_bytes(class.bytes()?.into_owned()))))
                .collect()
        }),
        Built::Rejected(error) => {
            Err(Error::machine(format!("the judge's driver for the JVM does not compile here:\n{}", error.message)))
        }
    }
}

impl Work<'_> {
    /// Adds a file beside the main one, and gives its path.
    fn add(&mut self, name: &str, text: &str) -> String {
        let folder = self
            .source
            .main()
            .rsplit_once('/')
            .filter(|_| ![Grammar::Python, Grammar::JavaScript].contains(&self.grammar));
        let path = folder.map_or(name.into(), |(folder, _)| format!("{folder}/{name}"));
        self.source.files.insert(path.clone(), Blob::from_bytes(text.as_bytes().to_vec()));
        path
    }

    fn replace_main(&mut self, text: String) {
        self.source.files.insert(self.source.main().into(), Blob::from_bytes(text.into_bytes()));
    }

    fn name(&self) -> &str {
        self.function.as_ref().map_or(&self.signature.name, |own| &own.name)
    }

    fn owner(&self) -> Option<&str> {
        self.function.as_ref()?.owner.as_deref()
    }

    /// The text with its own `main` renamed to a name of the same length, so that no column moves.
    fn without_main(&self) -> String {
        let mut text = self.text.to_owned();
        for own in self.functions.iter().filter(|own| own.name == "main" && own.owner.is_none()) {
            text.replace_range(own.span.clone(), "ma1n");
        }
        text
    }

    fn javascript(&mut self) -> Result<(), Unreadable> {
        let names = self.signature.spellings();
        let mut statements = self.syntax.statements()?;
        // The author's own trials of the function could hang, or leave something behind. Functions are hoisted.
        statements.retain(|own| !own.names.iter().any(|name| names.contains(name)));
        statements.sort_by_key(|own| !own.is_function);
        self.driver.statements = statements.into_iter().map(|own| [own.span.start, own.span.end]).collect();
        if self.source.main().ends_with(".mjs") {
            self.replace_main(format!(
                "{}\nexport const judgeFind = (name) => {{ try {{ return eval(name); }} catch {{}} }};\n",
                self.text
            ));
        }
        self.driver.start = Some(self.add("judge_driver.cjs", include_str!("../drivers/judge_driver.cjs")));
        Ok(())
    }

    fn jvm(&mut self, classes: Files) -> Result<(), Unreadable> {
        let is_bare = self.grammar == Grammar::Java
            && !self.syntax.words()?.iter().any(|word| word == "import" || word == "package");
        let imports =
            if is_bare { "import java.util.*; import java.util.function.*; import java.util.stream.*; " } else { "" };
        let has_no_class =
            self.grammar == Grammar::Java && self.function.as_ref().is_some_and(|own| own.owner.is_none());
        // A method on its own is put in a class, which opens after the imports.
        let after_imports =
            crate::languages::first_match(Some(r"(?s)\A.*\bimport\s[^;]*;"), self.text).map_or(0, str::len);
        let (head, body) = self.text.split_at(after_imports);
        let [open, close] = if has_no_class { ["class Solution { ", "}"] } else { ["", ""] };
        self.replace_main(format!("{imports}{head}{open}{body}\n{close}\n{}", self.nodes));
        self.driver.classes = classes;
        self.driver.class = Some("JudgeDriver");
        Ok(())
    }

    /// For C and C++: a file that includes the submission. The linker starts at `__wrap_main`, whether or not there is a `main`.
    fn include_in(&mut self, name: &str, before: &str, after: &str) {
        let main = judge_files::file_name(self.source.main().as_ref());
        let text = format!("{before}\n{}#include \"{main}\"\n{after}", self.nodes);
        self.add("judge_wire.h", include_str!("../drivers/judge_wire.h"));
        self.driver.compiled[0] = self.add(name, &text);
        self.driver.flags.push("-Wl,--wrap=main".into());
    }

    /// Whether a C++ function takes its lists as C does, each with its size.
    fn takes_sizes(&self) -> bool {
        let has_more = |own: &Function| own.owner.is_none() && own.parameters.len() > self.signature.parameters.len();
        self.function.as_ref().is_some_and(has_more) && self.signature.types().all(c::can_pass)
    }

    fn c(&mut self) -> Result<(), Misfit> {
        let main = c::main(self.signature, self.function.as_ref().ok_or(Misfit::Missing)?)?;
        let usual =
            ["ctype", "limits", "math", "stdbool", "stdint"].map(|name| format!("#include <{name}.h>\n")).concat();
        let nodes = ["LINKED", "TREE"].into_iter().zip(uses_nodes(self.signature)).filter(|(_, is_used)| *is_used);
        let nodes: String = nodes.map(|(name, _)| format!("#define JUDGE_{name}\n")).collect();
        // The driver's own headers follow the submission's, so that their names cannot clash with its own before it is compiled.
        let before = if self.includes_nothing { usual + "#include \"judge_wire.h\"" } else { String::new() };
        let wire = if before.is_empty() { "#include \"judge_wire.h\"\n" } else { "" };
        let after = format!("{wire}{nodes}#include \"judge_nodes.h\"\n#include \"judge_main.h\"\n");
        if self.grammar == Grammar::Cpp {
            self.include_in("judge_driver.cpp", &before, &format!("extern \"C\" int __wrap_main(void);\n{after}"));
            // The driver converts from `void *` as C allows.
            self.driver.flags.push("-fpermissive".into());
        } else {
            self.include_in("judge_driver.c", &before, &after);
        }
        self.add("judge_nodes.h", include_str!("../drivers/judge_nodes.h"));
        self.add("judge_main.h", &format!("#pragma GCC system_header\n{main}"));
        Ok(())
    }

    fn cpp(&mut self) {
        let is_leetcode = self.includes_nothing || self.owner() == Some("Solution");
        let library = match is_leetcode || self.text.contains("bits/stdc++.h") {
            true => format!("#include <bits/stdc++.h>\n{}", if is_leetcode { "using namespace std;\n" } else { "" }),
            false => String::new(),
        };
        let names: Vec<String> = (0..self.signature.parameters.len()).map(|at| format!("A{at}")).collect();
        let each = |prefix: &str| names.iter().map(|name| format!(", {prefix}{name}")).collect::<String>();
        let before = format!(
            "{library}#define JUDGE_CLASSES {}\n#define JUDGE_MORE {}\n#define JUDGE_PARAMETERS {}\n#include \"judge_call.hpp\"",
            each("class "),
            each(""),
            names.join(", ")
        );
        let (owner, scope) = self.owner().map_or(("void", ""), |owner| (owner, owner));
        let after = format!(
            "extern \"C\" judge_driver::Status __wrap_main() {{ return judge_driver::call<{owner}>(&{scope}::{}); }}\n",
            self.name()
        );
        self.include_in("judge_driver.cpp", &before, &after);
        self.add("judge_call.hpp", include_str!("../drivers/judge_call.hpp"));
    }

    fn rust(&mut self) -> Result<(), Unreadable> {
        let declared = self.function.as_ref().map_or(&[][..], |own| &own.parameters);
        let is_generic = self.function.as_ref().is_some_and(|own| own.is_generic);
        let mut reading = String::new();
        let mut arguments = Vec::new();
        for (at, (_, kind)) in self.signature.parameters.iter().enumerate() {
            let (borrow, owned) = rust_parameter(declared.get(at).map_or("_", |own| &own.base));
            let owned = if is_generic || owned.starts_with("impl ") { spelled(Grammar::Rust, kind) } else { owned };
            reading += &format!("let mut judge_{at}: {owned} = judge_input.argument(); ");
            let is_kept = borrow.is_empty() && self.signature.changes == Some(at);
            arguments.push(format!("{borrow}judge_{at}{}", if is_kept { ".clone()" } else { "" }));
        }
        let takes_self = self.function.as_ref().is_some_and(|own| own.takes_self);
        let path = self
            .owner()
            .map_or(String::new(), |owner| if takes_self { format!("{owner} {{}}.") } else { format!("{owner}::") });
        let solution = if self.owner() == Some("Solution") && !self.syntax.defines_type("Solution")? {
            "pub struct Solution;"
        } else {
            ""
        };
        let result = self.signature.changes.map_or("result".into(), |at| at.to_string());
        self.replace_main(format!(
            "{}\n{}{solution}\n#[path = \"judge_driver.rs\"] mod judge_driver;\n\
             #[allow(warnings)] fn main() {{ let mut judge_input = judge_driver::Input::open(); {reading}\n\
             let judge_result = judge_input.call(|| {path}{}({}));\njudge_driver::reply_with(&judge_{result}) }}\n",
            self.without_main(),
            self.nodes,
            self.name(),
            arguments.join(", ")
        ));
        let used = ["--cfg=judge_linked", "--cfg=judge_tree"]
            .into_iter()
            .zip(uses_nodes(self.signature))
            .filter(|(_, is_used)| *is_used);
        self.driver.flags.extend(used.map(|(flag, _)| flag.to_owned()).chain(["-Adead-code".into()]));
        self.add("judge_driver.rs", include_str!("../drivers/judge_driver.rs"));
        Ok(())
    }

    fn go(&mut self) -> Result<(), Unreadable> {
        let words = self.syntax.words()?;
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let mut text = self.without_main();
        match words[..] {
            ["package", name, ..] => text = text.replacen(&format!("package {name}"), "package main", 1),
            _ => {
                let is_used = |path: &str| {
                    words.windows(2).any(|pair| path.rsplit('/').next() == Some(pair[0]) && pair[1] == ".")
                };
                let used = || {
                    GO_PACKAGES
                        .into_iter()
                        .filter(|(path, _)| is_used(path) && !self.text.contains(&format!("\"{path}\"")))
                };
                let imports: String = used().map(|(path, _)| format!("import \"{path}\"; ")).collect();
                // The word may be a variable's name, and Go refuses an import that is not used.
                let uses: String = used()
                    .map(|(path, member)| format!("var _ = {}.{member}\n", path.rsplit('/').next().unwrap_or(path)))
                    .collect();
                text = format!("package main; {imports}{text}\n{uses}");
            }
        }
        self.replace_main(text);
        let has_text = self.signature.result.has(&|own| matches!(own, Type::Char | Type::Text));
        let owner = self.owner().map_or(String::new(), |owner| format!("new({owner})."));
        let call = format!(
            "func main() {{ judgeCall({owner}{}, {}, {has_text}) }}\n",
            self.name(),
            self.signature.parameters.len()
        );
        let driver =
            self.add("judge_driver.go", &[include_str!("../drivers/judge_driver.go"), &self.nodes, &call].concat());
        self.driver.compiled.push(driver);
        Ok(())
    }
}

/// How a Rust parameter borrows, and the type that owns what it borrows.
fn rust_parameter(declared: &str) -> (&'static str, String) {
    let lifetime = |text: &str| crate::languages::first_match(Some(r"'\w+\s*"), text).map(str::to_owned);
    let mut text = declared.to_owned();
    while let Some(found) = lifetime(&text) {
        text = text.replacen(&found, "", 1);
    }
    let (borrow, target) = match text.strip_prefix('&').map(str::trim) {
        Some(rest) => rest.strip_prefix("mut ").map_or(("&", rest), |rest| ("&mut ", rest.trim())),
        None => ("", text.as_str()),
    };
    let slice = target
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
        .filter(|item| !item.contains(';') || item.ends_with(']'));
    (
        borrow,
        slice.map_or_else(|| if target == "str" { "String" } else { target }.into(), |item| format!("Vec<{item}>")),
    )
}
