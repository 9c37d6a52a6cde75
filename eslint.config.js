import js from "@eslint/js";
import svelte from "eslint-plugin-svelte";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

export default defineConfig(
  globalIgnores(["dist", "target", "gen", "ui/api/types.ts"]),
  js.configs.recommended,
  {
    files: ["ui/**/*.{ts,svelte}", "*.ts"],
    extends: [ts.configs.strict, svelte.configs.recommended],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ["**/*.svelte", "**/*.svelte.ts"],
    languageOptions: { parserOptions: { parser: ts.parser } },
  },
  {
    // Tests also hold functions that run in the window.
    files: ["**/*.{js,mjs}", "scripts/licences", "scripts/refresh-*"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
);
