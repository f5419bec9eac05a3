# needs: python3:python3
"$LINTERS/bin/ruff" check --no-cache .
"$LINTERS/bin/mypy" --strict --cache-dir "$LINTERS/cache" .
