// Scrolls past what may appear only then, as a reader would, and keeps it as it then looked.
pagelens.sweep ??= (() => {
  const MAX_STOPS = 40; // of those that bring nothing out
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

  // In an application, this often scrolls in place of the page.
  const isMainPane = (element) =>
    dom(element).clientHeight * dom(element).clientWidth > 0.4 * innerHeight * innerWidth &&
    dom(element).scrollHeight > dom(element).clientHeight + 1 &&
    /auto|scroll/.test(getComputedStyle(element).overflowY);

  return async (thorough, seconds) => {
    const limit = performance.now() + 1000 * seconds;
    pagelens.state.isThorough ||= thorough;
    const isDriven = document.getAnimations().some(({ timeline }) => timeline !== document.timeline);
    if (!pagelens.isScripted() && !isDriven) return false;
    if (isDriven) await react(); // a timeline hides nothing until a frame has been drawn
    const page = document.scrollingElement ?? document.documentElement;
    const rendered = pagelens.layOutEverything();
    const waiting = new Set(rendered.filter(mayFadeIn));
    const isLong = page.scrollHeight > innerHeight;
    const long = !thorough ? [] : isLong ? [page] : rendered.filter(isMainPane).slice(0, 2);
    if (!waiting.size && !long.length) return false;

    const before = new Map([page, ...long].map((box) => [box, [dom(box).scrollLeft, dom(box).scrollTop]]));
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

    // Whether it got to the end in time.
    async function pass(box, end, stride) {
      for (let top = 0; top < end; top += stride) {
        if (performance.now() > limit) return false;
        dom(box).scrollTo({ top, behavior: "instant" });
        await look();
      }
      return true;
    }

    let isCutShort = false;
    for (const box of long) {
      const [end, screen] = [dom(box).scrollHeight, 0.7 * Math.min(dom(box).clientHeight, innerHeight)];
      const countText = () => (end > MAX_STOPS * screen ? dom(box).innerText.length : 0);
      const count = countText();
      await pass(box, end, Math.max(screen, end / MAX_STOPS));
      // Long strides have brought text out, so more may wait between them.
      if (countText() > count + MAX_STOPS) isCutShort ||= !(await pass(box, end, screen));
    }
    let [idle, fruitful] = [0, 0];
    for (const element of waiting) {
      if (idle === MAX_STOPS) break;
      if (performance.now() > limit) {
        isCutShort ||= fruitful > idle;
        break;
      }
      for (let box = element; (box = dom(box).parentElement); ) // even those that only clip will move
        if (!before.has(box)) before.set(box, [dom(box).scrollLeft, dom(box).scrollTop]);
      dom(element).scrollIntoView({ block: "center", behavior: "instant" });
      await look();
      if (dom(element).checkVisibility(SHOWN)) fruitful++;
      else idle++;
      for (const other of waiting)
        if (other === element || (isInView(other) && !scrollers(other).length))
          tried.add(other), waiting.delete(other);
    }
    observer.disconnect();
    pagelens.state.isUnswept = isCutShort;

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
