import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";

export default defineConfig({
  root: "ui",
  plugins: [svelte({ configFile: false })],
  logLevel: "warn",
  build: {
    outDir: "../dist",
    emptyOutDir: true,
    target: "safari17",
    // The content security policy allows no font from a data: URL.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
  },
});
