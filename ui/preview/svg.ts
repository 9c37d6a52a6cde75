export interface Picture {
  url: string;
  width: number;
  height: number;
}

const NAMESPACE = "http://www.w3.org/2000/svg";
/** In pixels: the longer side of a drawing that names no size, such as an icon on a grid of 24. */
const LEAST_SIDE = 160;

/** A parsed document is inert: it runs and loads nothing. */
function parse(source: string): SVGSVGElement | null {
  const xml = new DOMParser().parseFromString(source.trim(), "image/svg+xml");
  if (xml.documentElement instanceof SVGSVGElement && !xml.querySelector("parsererror")) return xml.documentElement;
  // Models write SVG as it stands in a page: without a namespace, and with `&` or `&nbsp;`.
  return new DOMParser().parseFromString(source, "text/html").querySelector("svg");
}

function sizeOf(svg: SVGSVGElement): [width: number, height: number] {
  const [width, height] = [svg.width, svg.height].map(({ baseVal: length }) =>
    length.unitType === length.SVG_LENGTHTYPE_NUMBER || length.unitType >= length.SVG_LENGTHTYPE_PX ? length.value : 0,
  );
  if (width && height) return [width, height];
  const box = svg.viewBox.baseVal;
  if (!(box.width > 0 && box.height > 0)) return [width || 600, height || 300];
  const scale = width
    ? width / box.width
    : height
      ? height / box.height
      : Math.max(1, LEAST_SIDE / Math.max(box.width, box.height));
  return [box.width * scale, box.height * scale];
}

/** As an image, SVG runs no script and loads nothing. */
export async function pictureOf(source: string): Promise<Picture> {
  const svg = parse(source);
  if (svg?.namespaceURI !== NAMESPACE) throw new Error("It has no <svg> element.");
  const [width, height] = sizeOf(svg);
  if (!svg.hasAttribute("viewBox")) svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.setAttribute("width", String(width));
  svg.setAttribute("height", String(height));

  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
  await image.decode().catch(() => Promise.reject(new Error("It is not well-formed SVG.")));
  return { url: image.src, width, height };
}
