//! Calls a function in C, through a file that includes the submission.

use judge_syntax::Unreadable;

use super::call;
use crate::wire::{NoNodes, Tagged};
use crate::{Calling, Kit, Misfit, Request, Signature, Submission, Type, Undriven};

// As LeetCode defines them.
const LIST_NODE: &str = "struct ListNode { int val; struct ListNode *next; };";
const TREE_NODE: &str = "struct TreeNode { int val; struct TreeNode *left, *right; };";
/// As on LeetCode, a file that includes nothing has these.
const USUAL_HEADERS: [&str; 5] = ["ctype", "limits", "math", "stdbool", "stdint"];

pub(super) struct Calls;

fn spelled(kind: &Type) -> String {
    match kind {
        Type::Int => "int".into(),
        Type::Long => "long long".into(),
        Type::Float => "double".into(),
        Type::Bool => "bool".into(),
        Type::Char => "char".into(),
        Type::Text => "char*".into(),
        Type::List(item) => format!("{}*", spelled(item)),
        Type::Linked | Type::Tree => format!("struct {kind}*"),
        Type::Tuple(_) | Type::Map(..) | Type::Optional(_) => "void*".into(),
    }
}

/// The file that is compiled in the submission's place.
pub(crate) struct Includer<'a> {
    pub(crate) name: &'a str,
    /// The code before the submission's, and after it.
    pub(crate) before: String,
    pub(crate) after: String,
}

impl Includer<'_> {
    /// `nodes` are the definitions that the submission lacks. The linker starts at `__wrap_main`, whether or not there is a `main`.
    pub(crate) fn add_to(self, kit: &mut Kit, nodes: &str) {
        let main = judge_files::file_name(kit.main.as_ref());
        let text = format!("{}\n{nodes}#include \"{main}\"\n{}", self.before, self.after);
        kit.add_beside_main("judge_wire.h", include_str!("judge_wire.h"));
        kit.driver.compiled[0] = kit.add_beside_main(self.name, &text);
        kit.driver.flags.push("-Wl,--wrap=main".into());
    }
}

pub(crate) fn includes_nothing(submission: &Submission<'_>) -> Result<bool, Unreadable> {
    Ok(submission.syntax().imports()?.is_empty())
}

/// Adds the headers of a call that passes each list as a pointer and a size, and gives the file that must include them.
pub(crate) fn prepare_call(submission: &Submission<'_>, kit: &mut Kit) -> Result<Includer<'static>, Undriven> {
    let function = submission.function.as_ref().ok_or(Undriven::Misfit(Misfit::Missing))?;
    let main = call::main(submission.signature, function).map_err(Undriven::Misfit)?;
    let mut before = String::new();
    let mut after = String::new();
    // The driver's own headers follow the submission's, so that their names cannot clash with its own before it is compiled.
    if includes_nothing(submission)? {
        before.extend(USUAL_HEADERS.map(|name| format!("#include <{name}.h>\n")));
        before += "#include \"judge_wire.h\"";
    } else {
        after += "#include \"judge_wire.h\"\n";
    }
    for (node, name) in [(Type::Linked, "LINKED"), (Type::Tree, "TREE")] {
        if submission.signature.uses(&node) {
            after += &format!("#define JUDGE_{name}\n");
        }
    }
    after += "#include \"judge_nodes.h\"\n#include \"judge_main.h\"\n";
    kit.add_beside_main("judge_nodes.h", include_str!("judge_nodes.h"));
    kit.add_beside_main("judge_main.h", &format!("#pragma GCC system_header\n{main}"));
    Ok(Includer { name: "judge_driver.c", before, after })
}

impl Calling for Calls {
    fn declaration(&self, signature: &Signature) -> String {
        let mut parameters = Vec::new();
        for (name, kind) in &signature.parameters {
            parameters.push(format!("{} {name}", spelled(kind)));
            parameters
                .extend([format!("int {name}Size"), format!("int* {name}ColSize")].into_iter().take(call::depth(kind)));
        }
        let sizes = ["int* returnSize", "int** returnColumnSizes"].map(String::from);
        parameters.extend(sizes.into_iter().take(signature.returned().map_or(0, call::depth)));
        let result = signature.returned().map_or("void".into(), spelled);
        format!("{result} {}({}) {{", signature.name, parameters.join(", "))
    }

    fn add_driver(&self, submission: &Submission<'_>, kit: &mut Kit) -> Result<(), Undriven> {
        let nodes = submission.lacking_nodes(kit, LIST_NODE, TREE_NODE);
        let includer = match prepare_call(submission, kit) {
            // In a file that does not parse, the compiler is the one to say what is wrong.
            Err(Undriven::Misfit(_)) if submission.syntax().first_error() != Ok(None) => Includer {
                name: "judge_driver.c",
                before: String::new(),
                after: "#error judge_driver cannot call it".into(),
            },
            other => other?,
        };
        includer.add_to(kit, &nodes);
        Ok(())
    }

    fn request(&self, request: &Request<'_>) -> Vec<u8> {
        Tagged::new(request, NoNodes::Empty).finish(request)
    }

    fn can_pass(&self, kind: &Type) -> bool {
        call::can_pass(kind)
    }
}
