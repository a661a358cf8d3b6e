// Scrolls past what may appear only then, as a reader would, and keeps it as it then looked.
pagelens.sweep ??= (() => {
  const MAX_STOPS = 40;
  const SHOWN = { opacityProperty: true, visibilityProperty: true };
  const LOOK = ["opacity", "visibility", "transform", "translate", "scale", "clipPath", "filter"];
  const { dom, nextFrame } = pagelens;
  const tried = new WeakSet();

  // One frame for observers to fire, and one for what they ask of the next.
  async function react() {
    await nextFrame();
    await nextFrame();
    pagelens.finishAnimations();
  }

  function isInView(element) {
    const { top } = dom(element).getBoundingClientRect();
    return top >= 0 && top < innerHeight * 0.75;
  }

  const mayFadeIn = (element) =>
    !dom(element).checkVisibility(SHOWN) &&
    dom(dom(element).parentElement)?.checkVisibility(SHOWN) !== false &&
    dom(element).getBoundingClientRect().height > 0 &&
    !tried.has(element) &&
    (!isInView(element) || scrollers(element).length > 0) &&
    dom(element).textContent.trim() !== "";

  function scrollers(element) {
    const found = [];
    for (let box = dom(element).parentElement; box && box !== document.body; box = dom(box).parentElement)
      if (dom(box).scrollHeight > dom(box).clientHeight && getComputedStyle(box).overflowY !== "visible") found.push(box);
    return found;
  }

  function lookOf(element) {
    const style = getComputedStyle(element);
    const isBar = style.position === "fixed" || style.position === "sticky";
    return isBar ? null : Object.fromEntries(LOOK.map((name) => [name, style[name]]));
  }

  return async (thorough) => {
    const isDriven = document.getAnimations().some(({ timeline }) => timeline !== document.timeline);
    if (!pagelens.isScripted() && !isDriven) return false;
    const page = document.scrollingElement ?? document.documentElement;
    const waiting = new Set(pagelens.layOutEverything().filter(mayFadeIn));
    const stride = Math.max(innerHeight * 0.7, page.scrollHeight / MAX_STOPS);
    const end = thorough && page.scrollHeight > innerHeight ? page.scrollHeight : 0;
    if (!waiting.size && !end) return false;

    const before = new Map([[page, [page.scrollLeft, page.scrollTop]]]);
    const looks = new Map();
    const changed = new Set();
    const observer = new MutationObserver((all) => all.forEach(({ target }) => changed.add(target)));
    observer.observe(document, { subtree: true, attributeFilter: ["class", "style"] });

    async function look() {
      await react();
      for (const element of [...waiting, ...changed]) {
        const { top, bottom } = dom(element).getBoundingClientRect();
        if (bottom < 0 || top > innerHeight || !dom(element).checkVisibility(SHOWN)) continue;
        if (isInView(element) || !looks.has(element)) looks.set(element, lookOf(element));
        if (isInView(element)) waiting.delete(element);
      }
      changed.clear();
    }

    for (let top = 0; top < end; top += stride) {
      page.scrollTo({ top, behavior: "instant" });
      await look();
    }
    let stops = 0;
    for (const element of waiting) {
      if (stops++ === MAX_STOPS) break;
      for (const box of scrollers(element))
        if (!before.has(box)) before.set(box, [dom(box).scrollLeft, dom(box).scrollTop]);
      dom(element).scrollIntoView({ block: "center", behavior: "instant" });
      await look();
      for (const other of waiting)
        if (other === element || (isInView(other) && !scrollers(other).length))
          tried.add(other), waiting.delete(other);
    }
    observer.disconnect();

    for (const [box, [left, top]] of before) dom(box).scrollTo({ left, top, behavior: "instant" });
    await react();
    for (const [element, seen] of looks) {
      const isPassed = !isInView(element) || !dom(element).checkVisibility(SHOWN);
      const differs = seen && JSON.stringify(seen) !== JSON.stringify(lookOf(element));
      if (isPassed && differs) pagelens.hold(element, seen), pagelens.touch();
    }
    return true;
  };
})();
