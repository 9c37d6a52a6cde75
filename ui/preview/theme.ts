import { MAX_DIAGRAM } from "./limits";

const SERIES = ["indigo", "teal", "rust", "plum", "blue", "green", "rose", "slate"];
/** An image cannot use the page's fonts. */
const FONT = "system-ui, sans-serif";

/** Mermaid's settings, in the colours that the window has now. */
export function mermaidSettings(): object {
  const style = getComputedStyle(document.documentElement);
  const colour = (name: string) => style.getPropertyValue(`--${name}`).trim();
  const all = (value: string, ...names: string[]) => Object.fromEntries(names.map((name) => [name, value]));
  const series = (name: (index: number) => string, value = (token: string) => colour(token)) =>
    Object.fromEntries([...SERIES, ...SERIES].map((token, index) => [name(index), value(token)]));
  const white = () => "#ffffff";

  return {
    startOnLoad: false,
    securityLevel: "strict",
    suppressErrorRendering: true,
    maxTextSize: MAX_DIAGRAM,
    htmlLabels: false,
    theme: "base",
    look: "classic",
    fontFamily: FONT,
    // A diagram that chose its own theme would be unreadable on one of the two backgrounds.
    secure: [
      "secure",
      "securityLevel",
      "startOnLoad",
      "maxTextSize",
      "maxEdges",
      "suppressErrorRendering",
      "theme",
      "themeVariables",
    ],
    themeCSS: `.lineWrapper line { stroke: ${colour("muted")} } .grid .tick line { stroke: ${colour("line")} }`,
    gantt: { axisFormat: "%e %b" },
    sequence: { mirrorActors: false },
    themeVariables: {
      darkMode: style.colorScheme === "dark",
      fontFamily: FONT,
      fontSize: "14px",
      useGradient: false,
      dropShadow: "none",
      ...all(
        colour("sunken"),
        "background",
        "edgeLabelBackground",
        "pieStrokeColor",
        "pieOuterStrokeColor",
        "rowEven",
        "sequenceNumberColor",
      ),
      ...all(colour("accent-soft"), "primaryColor", "activeTaskBkgColor"),
      ...all(colour("accent"), "primaryBorderColor", "activeTaskBorderColor"),
      ...all(colour("selected"), "secondaryColor", "noteBkgColor", "doneTaskBkgColor"),
      ...all(colour("raised"), "tertiaryColor", "rowOdd", "altSectionBkgColor"),
      ...all(colour("outline"), "secondaryBorderColor", "tertiaryBorderColor", "noteBorderColor", "gridColor"),
      ...all(colour("muted"), "lineColor"),
      ...all(colour("bad-soft"), "critBkgColor"),
      ...all(
        colour("text"),
        "textColor",
        "primaryTextColor",
        "secondaryTextColor",
        "tertiaryTextColor",
        "noteTextColor",
        "taskTextDarkColor",
      ),
      ...series((index) => `pie${index + 1}`),
      ...series((index) => `cScale${index}`),
      ...series((index) => `cScaleLabel${index}`, white),
      ...series((index) => `git${index}`),
      ...series((index) => `gitBranchLabel${index}`, white),
      pieOpacity: "1",
      pieSectionTextColor: white(),
      xyChart: { backgroundColor: colour("sunken"), plotColorPalette: SERIES.map(colour).join() },
    },
  };
}
