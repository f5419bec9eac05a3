# needs: node:nodejs
NODE_PATH=$LINTERS/node_modules "$LINTERS/node_modules/.bin/eslint" --config "$REPOSITORY/.ci/eslint.config.cjs" ./*.cjs testing/*.cjs
"$LINTERS/node_modules/.bin/tsc" --noEmit --allowJs --checkJs --strict --target es2023 --module node16 --typeRoots "$LINTERS/node_modules/@types" --types node ./*.cjs testing/*.cjs
