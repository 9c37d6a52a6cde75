<!-- Takes the place of Lucide's own component, which builds each shape anew, with reactive attributes. -->
<script module lang="ts">
  interface Drawing {
    node: [tag: string, attributes: Record<string, string>][];
  }

  const drawn = new WeakMap<Drawing, DocumentFragment>();

  function shapesOf(icon: Drawing): Node {
    const shapes = drawn.get(icon) ?? new DocumentFragment();
    for (const [tag, attributes] of drawn.has(icon) ? [] : icon.node) {
      const shape = shapes.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
      for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
    }
    drawn.set(icon, shapes);
    return shapes.cloneNode(true);
  }
</script>

<script lang="ts">
  interface Props {
    icon: Drawing;
    size?: number;
    color?: string;
    fill?: string;
    opacity?: number;
    class?: string;
    "aria-label"?: string;
  }

  let {
    icon,
    size = 24,
    color = "currentColor",
    fill = "none",
    opacity,
    class: classes,
    "aria-label": label,
  }: Props = $props();
</script>

<svg
  class={classes}
  width={size}
  height={size}
  viewBox="0 0 24 24"
  {fill}
  {opacity}
  stroke={color}
  stroke-linecap="round"
  stroke-linejoin="round"
  role={label && "img"}
  aria-label={label}
  aria-hidden={label ? undefined : true}
  {@attach (svg: Element) => svg.replaceChildren(shapesOf(icon))}
></svg>
