/** Plain shapes and `<text>`, which every drawing program shows. */
import type { Figure, Paint } from "./figure";

type Attributes = Record<string, string | number | undefined>;

/** XML has no way to write most control characters, or half of a surrogate pair. */
const escaped = (text: string): string =>
  text
    .replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD")
    .replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function element(name: string, attributes: Attributes, inside = ""): string {
  const written = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? "" : ` ${key}="${escaped(String(value))}"`,
  );
  return `<${name}${written.join("")}${inside ? `>${inside}</${name}>` : "/>"}`;
}

const painted = ({ fill = "none", stroke, width, dashes, opacity }: Paint): Attributes => ({
  fill,
  stroke,
  opacity,
  "stroke-width": width,
  "stroke-dasharray": dashes?.join(" ") || undefined,
});

export function toSvg({ frame, font, draw }: Figure): string {
  const parts: string[] = [];
  draw({
    box: ({ x, y, width, height }, rx, paint) =>
      parts.push(element("rect", { x, y, width, height, rx, ...painted(paint) })),
    path: (d, paint) => parts.push(element("path", { d, ...painted(paint) })),
    text: (text, at, { size, weight, fill, anchor }, whole) => {
      const style = { fill, "font-size": size, "font-weight": weight, "text-anchor": anchor };
      const title = whole === text ? "" : element("title", {}, escaped(whole));
      parts.push(element("text", { ...at, ...style }, escaped(text) + title));
    },
  });
  const { x, y, width, height } = frame;
  const page = { width, height, viewBox: `${x} ${y} ${width} ${height}`, "font-family": `Inter, ${font}` };
  return element("svg", { xmlns: "http://www.w3.org/2000/svg", ...page }, parts.join("\n"));
}
