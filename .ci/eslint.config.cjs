// ESLint's recommended rules. Undefined names are left to the type check, which knows Node's.
module.exports = [require("@eslint/js").configs.recommended, { rules: { "no-undef": "off" } }];
