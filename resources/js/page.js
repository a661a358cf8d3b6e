// Pagelens's own world in each frame: what must be asked of, or done to, the live page.
globalThis.pagelens ??= (() => {
  const OBSERVED = { subtree: true, childList: true, characterData: true, attributes: true };
  // Declarations in a layer that are important outrank all that are in none.
  const INKLESS = `@layer pagelens {
    *, ::before, ::after, ::placeholder { -webkit-text-fill-color: transparent !important;
      -webkit-text-stroke-width: 0 !important; text-shadow: none !important }
    text, tspan, textPath { fill: transparent !important; stroke: none !important } }`;
  const inkless = new CSSStyleSheet();
  const size = () => [innerWidth, innerHeight, devicePixelRatio].join();
  const state = { changes: 0, changed: performance.now(), acted: 0, size: size() };
  const overlays = new Set();
  const stilled = [];

  const touch = () => Object.assign(state, { changes: state.changes + 1, changed: performance.now() });
  const isOurs = (change) =>
    overlays.has(change.target) || [...change.addedNodes].some((node) => overlays.has(node));
  const observer = new MutationObserver((changes) => changes.every(isOurs) || touch());
  observer.observe(document, OBSERVED);
  for (const type of ["input", "toggle", "transitionend", "animationend", "load"])
    document.addEventListener(type, touch, true);

  addEventListener("resize", () => size() !== state.size && touch());

  function* elements() {
    for (const roots = [document]; roots.length; )
      for (const element of roots.pop().querySelectorAll("*")) {
        yield element;
        if (element.shadowRoot) {
          roots.push(element.shadowRoot);
          observer.observe(element.shadowRoot, OBSERVED);
        }
      }
  }

  const isScripted = () =>
    document.querySelector('script:not([type*="json"], [type*="template"]), [onload]') !== null &&
    !document.contentType.startsWith("multipart/");
  // An animation overrides styles without touching the document.
  const hold = (element, style) => element.animate([style, style], { fill: "forwards" });

  function finishAnimations() {
    for (const animation of document.getAnimations())
      if (animation.playState === "running" && Number.isFinite(animation.effect?.getComputedTiming().endTime))
        animation.finish();
  }

  // Text that blinks or runs by for ever can be read, whichever moment the capture falls in.
  function stillText() {
    for (const { effect, playState } of document.getAnimations()) {
      const isEndless = playState === "running" && effect?.getTiming().iterations === Infinity;
      if (!isEndless || effect.pseudoElement || !effect.target?.textContent.trim()) continue;
      stilled.push([effect, effect.target]);
      effect.target = null;
    }
  }

  // Chromium gives no boxes to content-visibility:auto content while it is off screen.
  function layOutEverything() {
    const rendered = [];
    for (const element of elements()) {
      if (!element.checkVisibility()) continue;
      if (getComputedStyle(element).contentVisibility === "auto")
        hold(element, { contentVisibility: "visible" });
      rendered.push(element);
    }
    return rendered;
  }

  // What Chromium's snapshot leaves out about an element: see `Extra` in core/page/capture.py.
  function extraOf(element) {
    let extra;
    if ((element.scrollTop || element.scrollLeft) && element !== document.scrollingElement)
      extra = { scroll: [element.scrollLeft, element.scrollTop] };
    if (element.localName === "dialog" && element.matches(":modal")) {
      const style = getComputedStyle(element, "::backdrop");
      extra = { ...extra, backdrop: [style.backgroundColor, style.backdropFilter] };
    }
    if (element.hasAttribute("placeholder") && element.matches(":placeholder-shown")) {
      const style = getComputedStyle(element, "::placeholder");
      const isGone = style.opacity < 0.05 || style.visibility !== "visible";
      extra = { ...extra, ink: isGone ? "rgba(0, 0, 0, 0)" : style.webkitTextFillColor };
    }
    return extra;
  }

  const CLICK = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"];
  const elementOf = (node) => node.element ?? (node.nodeType === 1 ? node : node.parentElement);

  // Brings a control into view and gives its middle. It will lead on in this tab, not in a new one.
  function approach(element, block) {
    element.scrollIntoView({ block, inline: block, behavior: "instant" });
    const leader = element.closest("a[href]") ?? element.form;
    const target = leader?.getAttribute("target") ?? document.querySelector("base[target]")?.target;
    if (target === "_blank") leader?.setAttribute("target", "_self");
    const { x, y, width, height } = element.getClientRects()[0] ?? element.getBoundingClientRect();
    return { clientX: x + width / 2, clientY: y + height / 2 };
  }

  function guardClick(element) {
    let seen = element; // from outside, a closed shadow tree shows only its host
    for (let root; (root = seen.getRootNode()).mode === "closed"; ) seen = root.host;
    state.guard?.abort();
    Object.assign(state, { guard: new AbortController(), wasHit: false });
    const check = (event) => {
      if (!event.isTrusted) return;
      if (!event.composedPath().includes(seen)) return event.preventDefault(), event.stopImmediatePropagation();
      // A control that acts on the way down may be gone, or disabled, by the time of the click.
      state.wasHit = true;
      if (event.type === "click") state.guard.abort();
    };
    const signal = AbortSignal.any([state.guard.signal, AbortSignal.timeout(5000)]);
    for (const type of CLICK) addEventListener(type, check, { capture: true, signal });
  }

  return {
    overlays,
    touch,
    hold,
    isScripted,
    finishAnimations,
    layOutEverything,

    status(patience) {
      const question = new CustomEvent("pagelens-timers", {
        cancelable: true,
        detail: { patience, since: state.acted },
      });
      return {
        url: document.URL,
        type: document.contentType,
        http: performance.getEntriesByType("navigation")[0]?.responseStatus ?? 0,
        stage: document.readyState,
        elements: document.getElementsByTagName("*").length,
        scripted: isScripted(),
        redirects: /^\s*[01](\.\d*)?\s*[;,]/.test(
          document.querySelector('meta[http-equiv="refresh" i]')?.content ?? "",
        ),
        timers: !dispatchEvent(question),
        quiet: (performance.now() - state.changed) / 1000,
        changes: state.changes,
        born: performance.timeOrigin,
      };
    },

    // Everything that a capture needs besides Chromium's own report.
    prepare() {
      state.size = size();
      stillText();
      finishAnimations();
      const extras = layOutEverything().map((element) => [element, extraOf(element)]);
      const known = [...extras.filter(([, extra]) => extra), ...[...overlays].map((o) => [o, { ours: true }])];
      const facts = [devicePixelRatio, stilled.length, known.map(([, extra]) => extra)];
      return [JSON.stringify(facts), known.map(([element]) => element)];
    },

    resume() {
      for (const [effect, target] of stilled.splice(0)) effect.target = target;
    },

    drawText(drawn) {
      if (!inkless.cssRules.length) inkless.replaceSync(INKLESS);
      const roots = [document, ...[...elements()].map((element) => element.shadowRoot)];
      for (const root of roots.filter(Boolean)) {
        const others = root.adoptedStyleSheets.filter((sheet) => sheet !== inkless);
        root.adoptedStyleSheets = drawn ? others : [...others, inkless];
      }
      finishAnimations();
    },

    owns: (node) => ((node.element ?? node).ownerDocument ?? node) === document,

    act() {
      state.acted = state.changed = performance.now();
    },

    // The point at which the mouse would hit the node, if any. Should the page shift before the
    // click comes, nothing else gets it.
    aim(node) {
      const element = elementOf(node);
      if (window !== top || element instanceof HTMLOptionElement) return null;
      for (const block of ["nearest", "center"]) {
        const { clientX: x, clientY: y } = approach(element, block);
        if (!element.contains(element.getRootNode().elementFromPoint(x, y))) continue;
        guardClick(element);
        return { x, y };
      }
      return null;
    },

    clickIfMissed(node) {
      state.guard.abort();
      if (!state.wasHit) this.click(node);
    },

    click(node) {
      const element = elementOf(node);
      if (element instanceof HTMLOptionElement) {
        element.selected = true;
        for (const type of ["input", "change"])
          element.closest("select").dispatchEvent(new Event(type, { bubbles: true }));
        return;
      }
      const details = { ...approach(element, "nearest"), view: window, bubbles: true, cancelable: true, composed: true };
      for (const type of CLICK)
        element.dispatchEvent(new (type[0] === "m" ? MouseEvent : PointerEvent)(type, details));
    },

    select(field) {
      approach(field, "nearest");
      field.focus();
      field.select();
    },

    scroll(node, screens, sideways) {
      const isPage = node === document || (node === document.body && node.scrollHeight <= node.clientHeight);
      const box = isPage ? document.scrollingElement : node;
      const [left, top] = [box.scrollLeft, box.scrollTop];
      const onward = getComputedStyle(box).direction === "rtl" ? -screens : screens;
      const step = sideways
        ? { left: onward * Math.min(box.clientWidth, innerWidth) }
        : { top: screens * Math.min(box.clientHeight, innerHeight) };
      box.scrollBy({ ...step, behavior: "instant" });
      return Math.abs(box.scrollLeft - left) + Math.abs(box.scrollTop - top) >= 1;
    },

    show(node) {
      let element = elementOf(node);
      while (element && !element.getClientRects().length)
        element = element.firstElementChild?.getClientRects().length ? element.firstElementChild : element.parentElement;
      const box = element?.getBoundingClientRect();
      if (!box) return;
      const block = box.top >= 0 && box.bottom <= innerHeight ? "nearest" : box.height < innerHeight ? "center" : "start";
      element.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    },
  };
})();
