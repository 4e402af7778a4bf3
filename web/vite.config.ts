import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  // The server swaps this word for a fresh nonce in every page that it sends.
  html: { cspNonce: "CSP_NONCE" },
  build: {
    outDir: "../src/headwater/server/static",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1900, // the API reference, which loads only on its own page
  },
  server: { proxy: { "/api": { target: "http://127.0.0.1:8642", changeOrigin: false } } },
  test: { include: ["src/**/*.test.ts"] },
});
