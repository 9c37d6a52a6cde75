import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig, type Plugin } from "vite";

/** While a family's last face has not loaded, WebKit searches the system for a stand-in in every size and weight. */
const latinFaceLast: Plugin = {
  name: "latin-face-last",
  enforce: "pre",
  transform(css, file) {
    if (!/@fontsource.*\.css$/.test(file)) return;
    const isLatin = (face: string) => Number(face.includes("-latin-wght-"));
    return css
      .split(/(?=@font-face)/)
      .sort((one, other) => isLatin(one) - isLatin(other))
      .join("\n");
  },
};

export default defineConfig({
  root: "ui",
  plugins: [svelte({ configFile: false }), latinFaceLast],
  logLevel: "warn",
  // As each of Lucide's icons imports it.
  resolve: { alias: [{ find: /^\.\.\/Icon\.svelte$/, replacement: `${import.meta.dirname}/ui/kit/Icon.svelte` }] },
  build: {
    outDir: "../dist",
    emptyOutDir: true,
    target: "safari17",
    // The content security policy allows no font from a data: URL.
    assetsInlineLimit: 0,
    // While a style sheet loads, WebKit gives new elements no size, and a virtual list would remember that.
    cssCodeSplit: false,
    modulePreload: { polyfill: false },
    // In kB. Mermaid is one chunk, which loads with the first diagram.
    chunkSizeWarningLimit: 3000,
    // What start-up needs stays in one file, even where the previews share it.
    rolldownOptions: { output: { codeSplitting: { groups: [{ name: "start", tags: ["$initial"] }] } } },
  },
});
