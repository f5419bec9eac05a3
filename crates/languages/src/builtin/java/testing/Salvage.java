package judgetesting;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.SourcePositions;
import java.util.List;

/**
 * Takes out of one of the teacher's files the least part that holds an error. What needed that part then has an error in
 * turn, so that in the end exactly the tests which use something unwritten throw, and the others run.
 */
final class Salvage {
    private final SourceFile file;
    private final CompilationUnitTree unit;
    private final SourcePositions positions;
    /** Whether a whole class with tests in it has had to go. */
    boolean hasLostTests;

    Salvage(SourceFile file, CompilationUnitTree unit, SourcePositions positions) {
        this.file = file;
        this.unit = unit;
        this.positions = positions;
    }

    private long start(Tree tree) {
        return positions.getStartPosition(unit, tree);
    }

    private long end(Tree tree) {
        return positions.getEndPosition(unit, tree);
    }

    private <T extends Tree> T holding(List<? extends T> trees, long place) {
        for (T tree : trees) {
            if (start(tree) <= place && place < end(tree)) {
                return tree;
            }
        }
        return null;
    }

    private void replace(Tree tree, String text) {
        file.replace(start(tree), end(tree), text);
    }

    void mend(long place, String why) {
        Tree imported = holding(unit.getImports(), place);
        Tree type = holding(unit.getTypeDecls(), place);
        // An error is never an Exception, so a test that expects one does not pass by it.
        String failure = "throw new java.lang.LinkageError(" + Order.json(why.replaceAll("[\\p{Cntrl}\"\\\\]", " ")) + ");";
        if (imported != null) {
            replace(imported, "");
        } else if (type instanceof ClassTree) {
            mendClass((ClassTree) type, place, failure);
        }
    }

    private void mendClass(ClassTree type, long place, String failure) {
        Tree member = holding(type.getMembers(), place);
        if (member instanceof ClassTree) {
            mendClass((ClassTree) member, place, failure);
        } else if (member instanceof MethodTree) {
            mendMethod((MethodTree) member, place, failure);
        } else if (member instanceof BlockTree) {
            replace(member, (((BlockTree) member).isStatic() ? "static" : "") + " { if (true) " + failure + " }");
        } else if (member != null) {
            replace(member, "");
        } else if (!mendAnnotation(type.getModifiers(), place)) {
            hasLostTests |= file.text.substring((int) start(type), (int) end(type)).contains("Test");
            replace(type, "");
        }
    }

    private boolean mendAnnotation(ModifiersTree modifiers, long place) {
        AnnotationTree annotation = holding(modifiers.getAnnotations(), place);
        if (annotation != null) {
            replace(annotation, annotation.getArguments().isEmpty() ? "" : "@" + annotation.getAnnotationType());
        }
        return annotation != null;
    }

    private void mendMethod(MethodTree method, long place, String failure) {
        BlockTree body = method.getBody();
        boolean isReplaced = body != null && body.toString().contains("java.lang.LinkageError");
        boolean isMarked = method.getModifiers().getAnnotations().stream().anyMatch(mark -> !mark.toString().contains("Override"));
        if (body != null && !isReplaced && place >= start(body)) {
            replace(body, "{ " + failure + " }");
        } else if (body != null && mendAnnotation(method.getModifiers(), place)) {
            replace(body, "{ " + failure + " }");
        } else if (body != null && isMarked && !isReplaced) {
            // A framework calls it, so it stays, with nothing in its heading that could be missing.
            file.replace(end(method.getModifiers()), end(method), " void " + method.getName() + "() { " + failure + " }");
        } else {
            replace(method, "");
        }
    }
}
