//! What a node is, in words that hold for all the grammars.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use judge_model::lock;

/// A node may be of several kinds. A grammar need only name those that it has, and that its capabilities use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    // Anywhere
    Comment,
    String,
    Character,
    /// An expression inside a string.
    Interpolation,
    Number,
    /// Any constant.
    Literal,
    Null,
    /// Of anything: a variable, a type, a field.
    Name,
    /// One that may be a variable's.
    PlainName,
    /// A path of names, none of which is a variable.
    QualifiedName,

    // Functions and types
    /// With a name or without.
    Function,
    Lambda,
    /// Of a function that can be called by name.
    Definition,
    /// It names a value, which may be a function.
    Naming,
    /// Such a value.
    FunctionValue,
    /// Whatever has methods.
    Class,
    /// Its names are known all through it.
    ClassBody,
    /// Its names are known from where they stand.
    Fields,
    SelfParameter,

    // Declarations
    Declaration,
    /// Of variables, as a statement.
    LocalDeclaration,
    /// Of variables, outside every function.
    GlobalDeclaration,
    /// Of variables, with their type.
    TypedDeclaration,
    /// A pattern that stands in the place of a condition.
    Binding,
    /// It gives a variable its first value.
    Initializing,
    /// One variable of a declaration, with its value.
    VariableDeclarator,
    /// Its field `name` is a variable.
    NamesVariable,
    /// The names in it are declared, and not used.
    DeclaresNames,
    FunctionDeclarator,
    ReferenceDeclarator,
    ArrayDeclarator,
    /// A star or a pair of brackets in a declaration.
    Indirection,
    /// The size of a new array.
    Dimensions,
    Import,
    /// Any other line that brings in names.
    Inclusion,

    // Statements
    Statement,
    ExpressionStatement,
    /// A whole file that holds declarations.
    Unit,
    /// It holds a list of statements.
    Block,
    /// A block that starts and ends with one sign each.
    Braces,
    Loop,
    For,
    /// The head of a comprehension.
    ForEach,
    If,
    ElseIf,
    Else,
    /// An `if` or a `while`.
    Tested,
    Case,
    Labeled,
    Jump,
    Return,

    // Expressions
    Assignment,
    /// One that also makes its variable.
    PlainAssignment,
    /// Several things that are assigned at once.
    Targets,
    /// With two operands or more.
    Operation,
    /// Anything else whose signs are operators.
    HoldsOperators,
    Prefix,
    /// `++` or `--`.
    Step,
    Cast,
    Call,
    InfixCall,
    Subscript,
    Member,
    Parentheses,
    Comma,
    ConditionalValue,
    /// The test of a comprehension.
    Filter,
    Comprehension,
    List,
    /// Values whose order may be a slip.
    Listing,
    /// If it is long, it is a table of data.
    Collection,
    /// A value that has no type but that of the variable which it starts.
    TypedByContext,

    // A preprocessor
    Directive,
    Macro,
    MacroBody,
}

/// What tree-sitter's grammars call things by custom. A `*` at the start or the end of a name stands for any text.
const USUAL_NAMES: &[(Kind, &str)] = &[
    (Kind::Comment, "*comment"),
    (Kind::String, "*string_literal"),
    (Kind::Literal, "*literal"),
    (Kind::Name, "*identifier"),
    (Kind::PlainName, "identifier"),
    (Kind::Lambda, "*lambda*"),
    (Kind::Naming, "assignment_expression"),
    (Kind::FunctionValue, "*function*"),
    (Kind::Fields, "field_declaration_list"),
    (Kind::Declaration, "*declaration"),
    (Kind::GlobalDeclaration, "field_declaration"),
    (Kind::TypedDeclaration, "field_declaration"),
    (Kind::DeclaresNames, "*parameter*"),
    (Kind::Indirection, "*pointer* *array*"),
    (Kind::Import, "*import*"),
    (Kind::Statement, "*statement"),
    (Kind::ExpressionStatement, "expression_statement"),
    (Kind::Block, "block"),
    (Kind::Braces, "block"),
    (Kind::Loop, "for_statement while_statement do_statement"),
    (Kind::For, "for_statement"),
    (Kind::If, "if_statement"),
    (Kind::Else, "else_clause"),
    (Kind::Tested, "if_statement while_statement"),
    (Kind::Labeled, "labeled_statement"),
    (Kind::Jump, "return_statement break_statement continue_statement"),
    (Kind::Return, "return_statement"),
    (Kind::Assignment, "assignment_expression"),
    (Kind::Operation, "binary_expression"),
    (Kind::Prefix, "unary_expression"),
    (Kind::Step, "update_expression"),
    (Kind::Call, "call_expression"),
    (Kind::Member, "attribute"),
    (Kind::Parentheses, "parenthesized_expression"),
    (Kind::Listing, "argument_list"),
    (Kind::Collection, "argument_list"),
    (Kind::TypedByContext, "*initializer* *lambda* *argument* *function*"),
];

pub(crate) fn fits(pattern: &str, name: &str) -> bool {
    let bare = pattern.trim_matches('*');
    match (pattern.starts_with('*'), pattern.ends_with('*')) {
        (true, true) => name.contains(bare),
        (true, false) => name.ends_with(bare),
        (false, true) => name.starts_with(bare),
        (false, false) => name == bare,
    }
}

/// The names of a parser's named nodes, by their numbers. A keyword or a sign has none.
pub(crate) fn node_names(parser: &tree_sitter::Language) -> impl Iterator<Item = Option<&str>> {
    let numbers = 0..parser.node_kind_count() as u16;
    numbers.map(|number| parser.node_kind_for_id(number).filter(|_| parser.node_kind_is_named(number)))
}

/// For each of a parser's nodes, by its number, a bit for each [`Kind`] that it is of.
pub(crate) struct KindTable(Vec<u128>);

impl KindTable {
    /// It is made once for each grammar.
    pub(crate) fn of(grammar: &crate::Grammar) -> Arc<Self> {
        static KNOWN: Mutex<BTreeMap<&str, Arc<KindTable>>> = Mutex::new(BTreeMap::new());
        let kinds_of = |name: &str| {
            let rows = USUAL_NAMES.iter().chain(grammar.node_names);
            let fitting = rows.filter(|(_, patterns)| patterns.split_whitespace().any(|pattern| fits(pattern, name)));
            fitting.fold(0, |bits, (kind, _)| bits | 1 << *kind as u32)
        };
        let make = || Arc::new(Self(node_names(&(grammar.parser)()).map(|name| name.map_or(0, kinds_of)).collect()));
        Arc::clone(lock(&KNOWN).entry(grammar.name).or_insert_with(make))
    }

    pub(crate) fn has(&self, node: u16, kind: Kind) -> bool {
        self.0.get(usize::from(node)).is_some_and(|bits| bits >> kind as u32 & 1 == 1)
    }
}
