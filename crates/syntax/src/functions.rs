//! The functions and types that a source defines.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Kind, Node, Parsed};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    /// Where its name stands, in bytes.
    pub span: Range<usize>,
    /// From 1.
    pub line: usize,
    /// The class or type that it is a method of.
    pub owner: Option<String>,
    /// Whether it declares the object that it is called on, which is not among its parameters.
    pub takes_self: bool,
    pub is_generic: bool,
    pub parameters: Vec<Declaration>,
    pub result: Declaration,
}

/// The type of a parameter or a result, as it is written.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Declaration {
    /// Without any stars and brackets that go with the name.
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

/// A name may be wrapped in one declarator for each star, bracket and list of parameters. This gives them from the outside in.
fn declarators(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(node.field("declarator"), |outer| match outer.field("declarator") {
        None if outer.is(Kind::ReferenceDeclarator) => outer.named_child(0),
        inner => inner,
    })
}

fn declaration(node: Node<'_>) -> Declaration {
    Declaration {
        base: node.field_code("type").unwrap_or_default(),
        pointers: declarators(node).filter(|inner| inner.is(Kind::Indirection)).count(),
    }
}

/// The type that a method is declared for, or else the class or function that it is defined in.
fn owner_of(definition: Node<'_>, name: Node<'_>) -> Option<String> {
    let receiver = || definition.field("receiver")?.named_child(0)?.field_code("type");
    let around = || {
        let mut around = definition.ancestors();
        let outer = around.find(|outer| outer.is_any(&[Kind::Class, Kind::Definition, Kind::Naming]))?;
        Some(outer.field_code("name").or_else(|| outer.field_code("type")).unwrap_or_default())
    };
    let owner = name.field_code("scope").or_else(receiver).or_else(around)?;
    Some(owner.trim_start_matches('*').into())
}

fn function(node: Node<'_>) -> Option<Function> {
    let head = declarators(node).find(|inner| inner.is(Kind::FunctionDeclarator));
    let value = node.field("value").or_else(|| node.field("right"));
    let full_name = match (head, value) {
        (Some(head), _) => head.field("declarator")?,
        (None, Some(value)) if value.is(Kind::FunctionValue) => node.named_child(0)?,
        _ if node.is(Kind::Naming) => return None,
        _ => node.field("name")?,
    };
    let name = full_name.field("name").unwrap_or(full_name);

    let listed = head.or(value).unwrap_or(node).field("parameters").map(Node::parts).unwrap_or_default();
    let mut parameters = Vec::new();
    for parameter in listed.iter().filter(|listed| !listed.is(Kind::SelfParameter) && listed.bytes() != b"void") {
        // Several names may share one type.
        let names = parameter.fields("name").len().max(1);
        parameters.extend(std::iter::repeat_n(declaration(*parameter), names));
    }
    Some(Function {
        name: name.code(),
        span: name.span(),
        line: name.line(),
        owner: owner_of(node, full_name),
        takes_self: listed.first().is_some_and(|first| first.is(Kind::SelfParameter)),
        is_generic: node.field_code("type_parameters").is_some_and(|list| list.contains(char::is_uppercase)),
        parameters,
        result: declaration(node),
    })
}

impl Parsed<'_> {
    /// In the order of the text. One that is defined inside another has that as its owner.
    pub fn functions(&self) -> Vec<Function> {
        self.all_nodes().filter(|node| node.is_any(&[Kind::Definition, Kind::Naming])).filter_map(function).collect()
    }

    /// Whether it defines a class, structure or other type of this name.
    pub fn defines_type(&self, name: &str) -> bool {
        self.words().windows(3).any(|words| match words {
            ["class" | "type" | "record" | "object", defined, _] | ["struct", defined, "{" | ";" | ":" | "("] => {
                *defined == name
            }
            _ => false,
        })
    }

    pub fn statements(&self) -> Vec<Statement> {
        let all_names: Vec<Node<'_>> = self.all_nodes().filter(|node| node.is(Kind::PlainName)).collect();
        let statement = |node: Node<'_>| {
            let span = node.span();
            let assigns = node.named_child(0).is_some_and(|inner| inner.is(Kind::Assignment));
            let mut names = Vec::new();
            if node.is(Kind::ExpressionStatement) && !assigns {
                let from_here = &all_names[all_names.partition_point(|name| name.span().start < span.start)..];
                names.extend(from_here.iter().take_while(|name| name.span().end <= span.end).map(|name| name.code()));
            }
            Statement { is_function: node.is(Kind::Definition), names, span }
        };
        self.root().parts().into_iter().map(statement).collect()
    }
}
