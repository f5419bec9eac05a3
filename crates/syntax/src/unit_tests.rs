//! The unit tests that a Python or Java file defines, as pytest, unittest and JUnit 5 would find them.

use tree_sitter::Node;

use crate::Parsed;

const JUNIT_TESTS: [&str; 5] = ["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"];
/// How many classes a test may be inherited through.
const DEEPEST_BASE: usize = 16;

/// The classes that a test stands in, from the outermost, and then its own name.
pub type TestPath = Vec<String>;

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).collect()
}

impl Parsed<'_> {
    /// Those that are marked as skipped or disabled are left out.
    pub fn unit_tests(&self) -> Vec<TestPath> {
        let root = self.tree.root_node();
        let mut found: Vec<TestPath> = Vec::new();
        for test in self.tests_in(root, 0) {
            found.extend((!found.contains(&test)).then_some(test));
        }
        found
    }

    /// A Java file's package.
    pub fn package(&self) -> Option<String> {
        let declaration =
            children(self.tree.root_node()).into_iter().find(|node| node.kind() == "package_declaration")?;
        Some(self.text_of(children(declaration).pop()?))
    }

    /// The last word of each of a definition's decorators or annotations.
    fn marks(&self, node: Node<'_>) -> Vec<String> {
        let holder = children(node).into_iter().find(|child| child.kind() == "modifiers").unwrap_or(node);
        let marks = children(holder)
            .into_iter()
            .filter(|child| child.kind() == "decorator" || child.kind().ends_with("annotation"));
        let last_word =
            |mark: String| mark.split('(').next()?.rsplit(['.', '@']).next().map(|word| word.trim().to_owned());
        marks.filter_map(|mark| last_word(self.text_of(mark))).collect()
    }

    fn tests_in(&self, body: Node<'_>, depth: usize) -> Vec<TestPath> {
        let mut found = Vec::new();
        for outer in children(body) {
            let node = outer.child_by_field_name("definition").unwrap_or(outer);
            let marks = self.marks(outer);
            let name = self.field(node, "name").unwrap_or_default();
            let has = |mark: &str| marks.iter().any(|own| own == mark);
            let is_class = match node.kind() {
                _ if has("skip") || has("Disabled") || has("fixture") => false,
                "class_definition" => name.starts_with("Test") || self.is_test_case(node, 0),
                "class_declaration" => {
                    let is_abstract =
                        self.text_of(node).split("class ").next().is_some_and(|head| head.contains("abstract"));
                    !is_abstract && (body.kind() != "class_body" || has("Nested"))
                }
                "function_definition" if name.starts_with("test") => {
                    found.push(vec![name]);
                    continue;
                }
                "method_declaration" if JUNIT_TESTS.into_iter().any(has) => {
                    found.push(vec![name]);
                    continue;
                }
                _ => false,
            };
            for inner in if is_class { self.tests_of_class(node, depth) } else { Vec::new() } {
                found.push([name.clone()].into_iter().chain(inner).collect());
            }
        }
        found
    }

    fn tests_of_class(&self, class: Node<'_>, depth: usize) -> Vec<TestPath> {
        if depth == DEEPEST_BASE {
            return Vec::new();
        }
        let own = class.child_by_field_name("body").map(|body| self.tests_in(body, depth + 1)).unwrap_or_default();
        self.bases(class).flat_map(|base| self.tests_of_class(base, depth + 1)).chain(own).collect()
    }

    fn base_names(&self, class: Node<'_>) -> Vec<String> {
        let list = class.child_by_field_name("superclasses").or_else(|| class.child_by_field_name("superclass"));
        list.map(children).unwrap_or_default().into_iter().map(|base| self.text_of(base)).collect()
    }

    /// The classes of this file that a class extends.
    fn bases(&self, class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
        let names = self.base_names(class);
        let own = class.id();
        self.nodes(|_| true).filter(move |node| {
            node.kind().starts_with("class_de")
                && node.id() != own
                && self.field(*node, "name").is_some_and(|name| names.contains(&name))
        })
    }

    fn is_test_case(&self, class: Node<'_>, depth: usize) -> bool {
        self.base_names(class).iter().any(|base| base.ends_with("TestCase"))
            || depth < DEEPEST_BASE && self.bases(class).any(|base| self.is_test_case(base, depth + 1))
    }
}

#[cfg(test)]
mod tests {
    use crate::{Grammar, Parsed};

    fn found(grammar: Grammar, text: &str) -> Vec<String> {
        Parsed::parse(grammar, text.as_bytes()).unwrap().unit_tests().iter().map(|path| path.join(".")).collect()
    }

    #[test]
    fn python_tests_include_inherited_ones_and_no_skipped_ones() {
        let text = "def test_a(): pass\ndef helper(): pass\n@pytest.mark.skip(reason='x.y')\ndef test_b(): pass
@pytest.mark.parametrize('x', [1])\ndef test_c(x): pass
class Shared:\n    def test_d(self): pass\nclass Stack(Shared, unittest.TestCase):\n    def test_e(self): pass\n";
        assert_eq!(found(Grammar::Python, text), ["test_a", "test_c", "Stack.test_d", "Stack.test_e"]);
    }

    #[test]
    fn junit_tests_include_nested_ones_and_no_disabled_ones() {
        let text = "class T { @Test void a() {} void b() {} @Disabled @Test void c() {}
            @Nested class N { @org.junit.jupiter.params.ParameterizedTest(name = \"x\") void d(int x) {} } }";
        assert_eq!(found(Grammar::Java, text), ["T.a", "T.N.d"]);
    }
}
