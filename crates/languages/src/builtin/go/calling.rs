//! Calls a function in Go. The driver reads the arguments by reflection.

use judge_syntax::Unreadable;

use crate::wire::{NoNodes, Tagged};
use crate::{Calling, Kit, Request, Signature, Submission, Type, Undriven};

// As LeetCode defines them.
const LIST_NODE: &str = "type ListNode struct { Val int; Next *ListNode }";
const TREE_NODE: &str = "type TreeNode struct { Val int; Left, Right *TreeNode }";
/// The packages that LeetCode imports, each with a member by which to use it.
const USUAL_PACKAGES: [(&str, &str); 11] = [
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

pub(super) struct Calls;

fn spelled(kind: &Type) -> String {
    match kind {
        Type::Int => "int".into(),
        Type::Long => "int64".into(),
        Type::Float => "float64".into(),
        Type::Bool => "bool".into(),
        Type::Char => "byte".into(),
        Type::Text => "string".into(),
        Type::List(item) => format!("[]{}", spelled(item)),
        Type::Tuple(items) => {
            let fields = ('A'..).zip(items).map(|(name, item)| format!("{name} {}", spelled(item)));
            format!("struct{{ {} }}", Vec::from_iter(fields).join("; "))
        }
        Type::Map(key, value) => format!("map[{}]{}", spelled(key), spelled(value)),
        Type::Optional(inner) => format!("*{}", spelled(inner)),
        Type::Linked | Type::Tree => format!("*{kind}"),
    }
}

/// The submission as a file of the package `main`. One without a package gets those of LeetCode's imports that it uses.
fn in_package_main(submission: &Submission<'_>) -> Result<String, Unreadable> {
    let words = submission.syntax().words()?;
    let text = submission.without_main();
    if let [first, name, ..] = &words[..]
        && first == "package"
    {
        return Ok(text.replacen(&format!("package {name}"), "package main", 1));
    }
    let mut imports = String::new();
    let mut uses = String::new();
    for (path, member) in USUAL_PACKAGES {
        let name = path.rsplit('/').next().unwrap_or(path);
        if words.windows(2).any(|pair| pair == [name, "."]) && !text.contains(&format!("\"{path}\"")) {
            imports += &format!("import \"{path}\"; ");
            // The word may be a variable's name, and Go refuses an import that is not used.
            uses += &format!("var _ = {name}.{member}\n");
        }
    }
    Ok(format!("package main; {imports}{text}\n{uses}"))
}

impl Calling for Calls {
    fn declaration(&self, signature: &Signature) -> String {
        let parameters = signature.listed(|parameter| format!("{} {}", parameter.name, spelled(parameter.kind)));
        let result = signature.returned().map_or(String::new(), |kind| format!(" {}", spelled(kind)));
        format!("func {}({parameters}){result} {{", signature.name)
    }

    fn add_driver(&self, submission: &Submission<'_>, kit: &mut Kit) -> Result<(), Undriven> {
        let signature = submission.signature;
        let nodes = submission.lacking_nodes(kit, LIST_NODE, TREE_NODE);
        kit.replace_main(in_package_main(submission)?);
        let receiver = submission.owner().map_or(String::new(), |owner| format!("new({owner})."));
        let count = signature.parameters.len();
        let returns_text = signature.result.has(&|kind| matches!(kind, Type::Char | Type::Text));
        let main = format!("func main() {{ judgeCall({receiver}{}, {count}, {returns_text}) }}\n", submission.name());
        let driver = kit.add_beside_main("judge_driver.go", &[include_str!("judge_driver.go"), &nodes, &main].concat());
        kit.driver.compiled.push(driver);
        Ok(())
    }

    fn request(&self, request: &Request<'_>) -> Vec<u8> {
        Tagged::new(request, NoNodes::Empty).finish(request)
    }

    fn trace_marks(&self) -> &'static [&'static str] {
        &["main.judgeCall", "reflect"]
    }
}
