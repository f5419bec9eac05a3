//! A Jupyter notebook, read as the program that its code cells make.

use serde_json::Value;

use crate::first_match;

/// Cells whose first line is one of these run the rest as Python. Any other `%%` hands it to something else.
const TIMED: [&str; 3] = ["%%time", "%%capture", "%%prun"];

pub(super) fn code_cells(text: &str) -> Option<String> {
    if !text.trim_start().starts_with('{') {
        return None;
    }
    let notebook: Value = serde_json::from_str(text).ok()?;
    let cells = notebook.get("cells")?.as_array()?.iter().filter(|cell| cell["cell_type"] == "code");
    Some(cells.map(|cell| as_code(&source_of(cell))).collect())
}

/// The format has a cell's source as one text, or as a list of lines.
fn source_of(cell: &Value) -> String {
    match &cell["source"] {
        Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
        other => other.as_str().unwrap_or_default().into(),
    }
}

/// With whatever only IPython understands passed over.
fn as_code(cell: &str) -> String {
    if cell.starts_with("%%") && !TIMED.iter().any(|magic| cell.starts_with(magic)) {
        return String::new();
    }
    let line_as_code = |line: &str| match first_match(r"^(\s*)(?:%%?[A-Za-z]|![^=])", line) {
        Some(indent) => format!("{indent}pass  # {}\n", line.trim()),
        None => format!("{line}\n"),
    };
    cell.lines().map(line_as_code).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_cells_count_and_magics_are_passed_over() {
        let notebook = serde_json::json!({ "cells": [
            { "cell_type": "markdown", "source": ["x = 1"] },
            { "cell_type": "code", "source": ["%matplotlib inline\n", "if x:\n", "    !ls\n", "y = (x\n", "  % 2)"] },
            { "cell_type": "code", "source": "%%bash\nls" },
        ] });
        let code = code_cells(&notebook.to_string()).unwrap();
        assert_eq!(code, "pass  # %matplotlib inline\nif x:\n    pass  # !ls\ny = (x\n  % 2)\n");
        assert_eq!(code_cells("{1: 2}"), None);
    }
}
