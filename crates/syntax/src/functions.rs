//! The functions and types that a source defines.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tree_sitter::Node;

use crate::{Parsed, is_comment};

/// The nodes that define a function, in all the grammars. JavaScript's last two may define something else.
const DEFINITIONS: [&str; 8] = [
    "function_definition",
    "function_declaration",
    "function_item",
    "method_declaration",
    "generator_function_declaration",
    "method_definition",
    "variable_declarator",
    "assignment_expression",
];
const OWNERS: [&str; 6] =
    ["class_specifier", "struct_specifier", "class_definition", "class_declaration", "object_declaration", "impl_item"];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    /// Where its name stands, in bytes.
    pub span: Range<usize>,
    /// From 1.
    pub line: usize,
    /// The class or type that it is a method of.
    pub owner: Option<String>,
    /// Whether it is a Rust method that takes `self`, which is not among its parameters.
    pub takes_self: bool,
    pub is_generic: bool,
    pub parameters: Vec<Declaration>,
    pub result: Declaration,
}

/// The type of a parameter or a result, as it is written.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Declaration {
    /// In C and C++, without the stars and brackets that go with the name.
    pub base: String,
    /// How many of those there are.
    pub pointers: usize,
}

/// A statement at the top level of a file.
#[derive(Serialize, Deserialize)]
pub struct Statement {
    pub span: Range<usize>,
    /// Whether it defines a function, and does nothing else.
    pub is_function: bool,
    /// The names in it, if it is a bare expression.
    pub names: Vec<String>,
}

/// C wraps a name in one declarator for each star, bracket and list of parameters. This gives them from the outside in.
fn declarators(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(node.child_by_field_name("declarator"), |outer| {
        outer
            .child_by_field_name("declarator")
            .or_else(|| outer.named_child(0).filter(|_| outer.kind() == "reference_declarator"))
    })
}

impl Parsed<'_> {
    pub(crate) fn text_of(&self, node: Node<'_>) -> String {
        String::from_utf8_lossy(&self.text[node.byte_range()]).into_owned()
    }

    pub(crate) fn field(&self, node: Node<'_>, name: &str) -> Option<String> {
        node.child_by_field_name(name).map(|child| self.text_of(child))
    }

    fn declaration(&self, node: Node<'_>) -> Declaration {
        let is_pointer = |inner: &Node<'_>| inner.kind().contains("pointer") || inner.kind().contains("array");
        Declaration {
            base: self.field(node, "type").unwrap_or_default(),
            pointers: declarators(node).filter(is_pointer).count(),
        }
    }

    fn function(&self, node: Node<'_>) -> Option<Function> {
        let head = declarators(node).find(|inner| inner.kind() == "function_declarator");
        let value = node.child_by_field_name("value").or_else(|| node.child_by_field_name("right"));
        let name = match (head, value) {
            (Some(head), _) => head.child_by_field_name("declarator")?,
            (None, Some(value)) if value.kind().contains("function") => node.named_child(0)?,
            _ if DEFINITIONS[6..].contains(&node.kind()) => return None,
            _ => node.child_by_field_name("name")?,
        };
        let scope = self.field(name, "scope");
        let name = name.child_by_field_name("name").unwrap_or(name);
        let receiver = node.child_by_field_name("receiver").and_then(|list| self.field(list.named_child(0)?, "type"));
        let mut around = std::iter::successors(node.parent(), Node::parent);
        let class = around.find(|outer| OWNERS.contains(&outer.kind()) || DEFINITIONS.contains(&outer.kind()));
        let class =
            class.map(|class| self.field(class, "name").or_else(|| self.field(class, "type")).unwrap_or_default());
        let mut cursor = node.walk();
        let list = head.or(value).unwrap_or(node).child_by_field_name("parameters");
        let all: Vec<Node<'_>> = list.map(|list| list.named_children(&mut cursor).collect()).unwrap_or_default();
        let mut parameters = Vec::new();
        for own in all
            .iter()
            .filter(|own| !is_comment(**own) && own.kind() != "self_parameter" && self.text_of(**own) != "void")
        {
            // Go may give several names one type.
            let names = own.children_by_field_name("name", &mut cursor).count().max(1);
            parameters.extend(std::iter::repeat_n(self.declaration(*own), names));
        }
        Some(Function {
            name: self.text_of(name),
            span: name.byte_range(),
            line: name.start_position().row + 1,
            owner: scope.or(receiver).or(class).map(|owner| owner.trim_start_matches('*').into()),
            takes_self: all.first().is_some_and(|first| first.kind() == "self_parameter"),
            is_generic: self.field(node, "type_parameters").is_some_and(|list| list.contains(char::is_uppercase)),
            parameters,
            result: self.declaration(node),
        })
    }

    /// In the order of the text. One that is defined inside another has that as its owner.
    pub fn functions(&self) -> Vec<Function> {
        let definitions = self.nodes(|_| true).filter(|node| node.is_named() && DEFINITIONS.contains(&node.kind()));
        definitions.filter_map(|node| self.function(node)).collect()
    }

    /// Whether it defines a class, structure or other type of this name.
    pub fn defines_type(&self, name: &str) -> bool {
        self.words().windows(3).any(|words| match words {
            ["class" | "type" | "record" | "object", own, _] => *own == name,
            ["struct", own, "{" | ";" | ":" | "("] => *own == name,
            _ => false,
        })
    }

    pub fn statements(&self) -> Vec<Statement> {
        let root = self.tree.root_node();
        let mut cursor = self.tree.walk();
        let names: Vec<Node<'_>> = self.nodes(|_| true).filter(|node| node.kind() == "identifier").collect();
        let statement = |node: Node<'_>| {
            let span = node.byte_range();
            let assigns = node.named_child(0).is_some_and(|inner| inner.kind().contains("assignment"));
            let within = names[names.partition_point(|name| name.start_byte() < span.start)..]
                .iter()
                .take_while(|name| name.end_byte() <= span.end && node.kind() == "expression_statement" && !assigns);
            let names = within.map(|name| self.text_of(*name)).collect();
            Statement { is_function: node.kind().ends_with("function_declaration"), names, span }
        };
        root.named_children(&mut cursor).filter(|node| !is_comment(*node)).map(statement).collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::{Grammar, Parsed};

    fn found(grammar: Grammar, text: &str) -> Vec<String> {
        let describe = |own: crate::Function| {
            let types: Vec<String> = own
                .parameters
                .iter()
                .map(|parameter| parameter.base.clone() + &"*".repeat(parameter.pointers))
                .collect();
            format!("{}{}({})", own.owner.map_or(String::new(), |owner| owner + "."), own.name, types.join(", "))
        };
        Parsed::parse(grammar, text.as_bytes()).unwrap().functions().into_iter().map(describe).collect()
    }

    #[test]
    fn functions_are_found_with_their_owners_and_parameters() {
        assert_eq!(
            found(Grammar::C, "int *f(const int a[], long long **b) { int c = 1; } int g(void) {}"),
            ["f(int*, long long**)", "g()"]
        );
        assert_eq!(found(Grammar::Cpp, "struct S { V& f(V& a) {} }; int T::g(int) {}"), ["S.f(V)", "T.g(int)"]);
        assert_eq!(found(Grammar::Go, "func f(a, b int) {}\nfunc (s *S) G(c []int) {}"), ["f(int, int)", "S.G([]int)"]);
        assert_eq!(found(Grammar::Rust, "impl S { fn f(&self, a: &[i32]) { fn g() {} } }"), ["S.f(&[i32])", "f.g()"]);
        assert_eq!(found(Grammar::JavaScript, "var f = function(a) {}; let x = 1; const g = () => 1;"), ["f()", "g()"]);
        assert_eq!(found(Grammar::Kotlin, "class S {\n fun f(a: Int) = a\n}\n"), ["S.f()"]);
    }
}
