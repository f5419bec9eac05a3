problem_format_version: 2025-09
type: [pass-fail, multi-pass]
