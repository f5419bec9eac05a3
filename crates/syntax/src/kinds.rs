//! What a node is, in words that hold for all the grammars.

use tree_sitter::Node;

use crate::{Grammar, Parsed, is_comment};

/// The kinds that hold a list of statements.
const BLOCKS: &str = "block compound_statement statement_block statement_list constructor_body module program \
    switch_block_statement_group case_statement";
const LOOPS: &str = "for_statement while_statement do_statement for_range_loop enhanced_for_statement for_in_statement \
    for_expression while_expression loop_expression do_while_statement";
const FUNCTIONS: &str = "function_definition function_declaration function_item method_declaration method_definition \
    constructor_declaration lambda lambda_expression arrow_function function_expression func_literal";
const ASSIGNMENTS: &str = "assignment augmented_assignment assignment_expression augmented_assignment_expression \
    compound_assignment_expr assignment_statement";
const OPERATIONS: &str = "binary_operator boolean_operator comparison_operator binary_expression";
const STEPS: &str = "update_expression inc_statement dec_statement";
const CALLS: &str = "call call_expression method_invocation";
const SUBSCRIPTS: &str = "subscript subscript_expression array_access index_expression";
const MEMBERS: &str =
    "attribute field_access field_expression member_expression selector_expression navigation_expression";
const NUMBERS: &str = "integer float number number_literal decimal_integer_literal decimal_floating_point_literal \
    integer_literal int_literal float_literal";
const JUMPS: &str = "return_statement break_statement continue_statement";
const LISTS: &str = "list tuple set dictionary initializer_list array_initializer array array_expression token_tree \
    literal_value value_arguments argument_list";
const PARENTHESES: &str = "parenthesized_expression condition_clause";

/// Whether a node's kind is among some words.
pub(crate) fn is_a(node: Node<'_>, kinds: &str) -> bool {
    node.is_named() && kinds.split(' ').any(|kind| kind == node.kind())
}

macro_rules! tests {
    ($($name:ident: $kinds:ident),*) => {
        $(pub(crate) fn $name(node: Node<'_>) -> bool {
            is_a(node, $kinds)
        })*
    };
}

tests!(is_block: BLOCKS, is_loop: LOOPS, is_function: FUNCTIONS, is_assignment: ASSIGNMENTS, is_operation: OPERATIONS);
tests!(is_step: STEPS, is_call: CALLS, is_subscript: SUBSCRIPTS, is_member: MEMBERS, is_number: NUMBERS);
tests!(is_jump: JUMPS, is_parentheses: PARENTHESES, is_list: LISTS);

/// From its parent outwards.
pub(crate) fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(node.parent(), Node::parent)
}

/// Its named children, without comments.
pub(crate) fn parts(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|part| !is_comment(*part)).collect()
}

/// The name of the field of its parent that it fills, or else nothing.
pub(crate) fn role<'t>(node: Node<'t>) -> &'t str {
    let named = |parent: Node<'t>| {
        let mut cursor = parent.walk();
        cursor.goto_first_child_for_byte(node.start_byte())?;
        cursor.field_name().filter(|_| cursor.node() == node)
    };
    node.parent().and_then(named).unwrap_or_default()
}

/// From 1.
pub(crate) fn line(node: Node<'_>) -> usize {
    node.start_position().row + 1
}

/// Whether it is the whole test of an `if`, a loop or a conditional expression, without any parentheses.
pub(crate) fn is_condition(node: Node<'_>) -> bool {
    let Some(parent) = node.parent().filter(|_| node.is_named() && !is_parentheses(node) && !is_comment(node)) else {
        return false;
    };
    let is_python_test = parent.kind() == "if_clause"
        || parent.kind() == "conditional_expression" && node.prev_sibling().is_some_and(|word| word.kind() == "if");
    let is_go_test = parent.kind() == "for_statement" && is_operation(node) && role(node).is_empty();
    let outer = if is_parentheses(parent) { parent } else { node };
    let declares = ["declaration", "statement", "let_"].iter().any(|word| node.kind().contains(word));
    // Such a list is nearly always the arguments of a loop's macro.
    !declares
        && node.kind() != "comma_expression"
        && (is_python_test || is_go_test || role(outer) == "condition" && !node.kind().starts_with("preproc"))
}

/// The place of a node among the arguments of a loop's macro, which [`Parsed::parse_for_editing`] reads as one condition.
pub(crate) fn place_in_loop_macro(node: Node<'_>) -> Option<usize> {
    let lists: Vec<Node<'_>> = ancestors(node).take_while(|outer| outer.kind() == "comma_expression").collect();
    let is_argument = node.is_named() && node.kind() != "comma_expression" && !is_comment(node);
    let is_in_head = is_argument && lists.last()?.parent().is_some_and(is_parentheses);
    is_in_head.then(|| lists.len() - usize::from(role(node) == "left"))
}

/// Whether it is the value that a declaration starts its variable with.
pub(crate) fn is_initial_value(node: Node<'_>) -> bool {
    node.parent().is_some_and(|parent| match parent.kind() {
        "init_declarator" | "variable_declarator" | "let_declaration" => role(node) == "value",
        "property_declaration" => node.prev_sibling().is_some_and(|sign| sign.kind() == "="),
        _ => false,
    })
}

impl Parsed<'_> {
    /// Whether it is a statement that declares nothing, and has no statements inside.
    pub(crate) fn is_simple_statement(&self, node: Node<'_>) -> bool {
        let in_block = || node.parent().is_some_and(is_block);
        match self.grammar {
            _ if node.has_error() => false,
            Grammar::Kotlin => {
                (is_assignment(node) || is_call(node) || is_a(node, "return_expression unary_expression identifier"))
                    && in_block()
            }
            Grammar::Go => {
                is_jump(node)
                    || (is_assignment(node) || is_step(node) || is_a(node, "expression_statement")) && in_block()
            }
            Grammar::Rust => is_a(node, "expression_statement") && self.text[node.end_byte() - 1] == b';',
            _ => is_jump(node) || is_a(node, "expression_statement"),
        }
    }

    /// The lines of the functions that only read input, going by their names and by what they call.
    pub(crate) fn lines_of_readers(&self) -> std::collections::BTreeSet<usize> {
        let reads = |name: &str| {
            ["read", "next", "hasNext", "skip", "input", "getchar"].iter().any(|start| name.starts_with(start))
        };
        let mut lines = std::collections::BTreeSet::new();
        for call in self.code_nodes(|_| true).filter(|own| is_call(*own)) {
            let callee = self.field(call, "name").or_else(|| self.field(call, "function")).unwrap_or_default();
            let Some(function) = ancestors(call).find(|own| is_function(*own)) else { continue };
            let name = self.field(function, "name").unwrap_or_default();
            let is_reader = reads(&name) || name.len() <= 3 && name.starts_with('n');
            if is_reader && callee != name && callee.rsplit('.').next().is_some_and(reads) {
                lines.extend(line(function)..=function.end_position().row + 1);
            }
        }
        lines
    }

    /// Whether it lies in a C++ function that the compiler may have to run.
    pub(crate) fn is_in_constant_function(&self, node: Node<'_>) -> bool {
        let is_constant = |part: &Node<'_>| ["constexpr", "consteval"].contains(&&*self.text_of(*part));
        self.grammar == Grammar::Cpp
            && ancestors(node).filter(|own| is_function(*own)).any(|own| parts(own).iter().take(3).any(is_constant))
    }
}
