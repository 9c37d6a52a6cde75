/** In pixels: how near to the view a block has to come to be drawn. */
const AHEAD = 200;

function scrollerOf(block: Element): Element | null {
  let element = block.parentElement;
  while (element && !/auto|scroll/.test(getComputedStyle(element).overflowY)) element = element.parentElement;
  return element;
}

/** Reports whether the block is in or near the view, until the returned function is called. */
export function observeNearness(block: Element, report: (isNear: boolean) => void): () => void {
  const observer = new IntersectionObserver((entries) => report(entries.at(-1)?.isIntersecting ?? false), {
    root: scrollerOf(block),
    rootMargin: `${AHEAD}px 0px`,
  });
  observer.observe(block);
  return () => observer.disconnect();
}

/** The list holds the message at the top of the view in place. This holds the text below a block in that message. */
export function keepingPlace(block: Element, resize: () => void): void {
  const scroller = scrollerOf(block);
  if (!scroller) return resize();
  const edge = scroller.getBoundingClientRect().top;
  const message = (block.closest("article") ?? block).getBoundingClientRect();
  const before = block.getBoundingClientRect();
  resize();
  if (before.top < edge && message.bottom > edge)
    scroller.scrollTop += block.getBoundingClientRect().bottom - before.bottom;
}
