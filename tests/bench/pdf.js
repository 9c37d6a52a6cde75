// A PDF of any number of full pages of text.

import { deflateSync } from "node:zlib";
import { prose } from "./prose.js";

const LINES = 55;

function contentOf(page) {
  const text = prose(page * 20, LINES * 110).replace(/[^\w.,;:]+/g, " ");
  const lines = [`Page ${page + 1}`, ...text.match(/.{1,95}(?= |$)/g).slice(0, LINES)];
  const content = `BT /F 10 Tf 13 TL 60 790 Td ${lines.map((line) => `(${line.trim()}) '`).join("\n")} ET`;
  const packed = deflateSync(content).toString("latin1");
  return `<< /Length ${packed.length} /Filter /FlateDecode >>\nstream\n${packed}\nendstream`;
}

export function pdfOf(count) {
  const pages = Array.from({ length: count }, (_, page) => ({ page, number: 4 + 2 * page }));
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${count} /Kids [${pages.map(({ number }) => `${number} 0 R`).join(" ")}]
      /MediaBox [0 0 595 842] /Resources << /Font << /F 3 0 R >> >> >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ...pages.flatMap(({ page, number }) => [
      `<< /Type /Page /Parent 2 0 R /Contents ${number + 1} 0 R >>`,
      contentOf(page),
    ]),
  ];
  let [file, table] = ["%PDF-1.4\n", `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`];
  objects.forEach((object, index) => {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  });
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + trailer, "latin1");
}
