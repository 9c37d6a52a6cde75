// The long answer, 20,000 deltas of 4 characters, in four shapes.

const DELTAS = 20_000;
const DELTA_LENGTH = 4;

/** Letters that occur once, by which a page can tell how much has arrived. */
export const MIDWAY = "Þ";
export const END = "Ø";

const WORDS = "the loom takes each thread from its bobbin and lays it across all others in turn until cloth appears";
const words = WORDS.split(" ");
const phrase = (seed, count) => Array.from({ length: count }, (_, n) => words[(seed + n * 7) % words.length]).join(" ");
const lines = (count, line) => Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");

const TABLE_HEAD = "| Step | Part | What it does |\n| ---: | --- | --- |\n";
/** 80 characters with its line end. */
const tableRow = (n) => `| ${n} | **${phrase(n, 1)}** | ${phrase(n, 20)}`.slice(0, 77) + " |";
/** 16 characters with its line end. */
const codeLine = (n) => `x${String(n).padStart(4, "0")} = f(y, ${n % 10})`;

const section = (n) => `## Part ${n}: ${phrase(n, 3)}

First, ${phrase(n, 20)} **${phrase(n + 1, 2)}** and \`${phrase(n, 1)}\`, ${phrase(n + 2, 25)}.

${lines(4, (item) => `- ${phrase(n + item, 9)}`)}
\`\`\`python
def weave_${n}(threads, width=${n}):
    # ${phrase(n, 6)}
${lines(6, (row) => `    row_${row} = [t.lay("${phrase(row, 2)}") for t in threads]`)}    return row_0
\`\`\`

${TABLE_HEAD}${lines(4, (row) => tableRow(n + row))}
`;

const SHAPES = {
  mixed: lines(100, section),
  code: `\`\`\`python\n${lines(5000, codeLine)}`,
  table: TABLE_HEAD + lines(1000, tableRow),
  paragraph: phrase(0, DELTAS),
};

const markLastLetter = (text, mark) => text.replace(/[a-z](?=[^a-z]*$)/, mark);
const split = (text) => text.match(new RegExp(`[^]{1,${DELTA_LENGTH}}`, "g"));

/** The answer's deltas in two parts, the second of `tail` deltas. The first ends at MIDWAY, and the second at END. */
export function longAnswer(shape, tail) {
  const text = SHAPES[shape].slice(0, DELTAS * DELTA_LENGTH).replace(/[^a-z]+$/, "");
  const cut = (DELTAS - tail) * DELTA_LENGTH;
  return [split(markLastLetter(text.slice(0, cut), MIDWAY)), split(markLastLetter(text.slice(cut), END))];
}
