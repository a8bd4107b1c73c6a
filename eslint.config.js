import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/.*/", "build/", "dist/"] },
  {
    files: ["*/static/**/*.js"],
    languageOptions: { ecmaVersion: 2024, globals: globals.browser },
    rules: {
      ...js.configs.recommended.rules,
      "array-callback-return": "error",
      eqeqeq: "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      // These window properties make an undeclared variable of the same name look declared.
      "no-restricted-globals": ["error", "close", "event", "length", "name", "open", "self", "status", "top"],
      "no-throw-literal": "error",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: ["*/static/admin/**/*.js"], languageOptions: { sourceType: "script" } },
];
