// Pagelens's own world in each frame: what must be asked of, or done to, the live page.
// An element's id is a global here too, though not the window's own property.
if (!Object.hasOwn(globalThis, "pagelens")) globalThis.pagelens = (() => {
  const OBSERVED = { subtree: true, childList: true, characterData: true, attributes: true };
  // Declarations in a layer that are important outrank all that are in none.
  const INKLESS = `@layer pagelens {
    *, ::before, ::after, ::placeholder { -webkit-text-fill-color: transparent !important;
      -webkit-text-stroke-width: 0 !important; text-shadow: none !important }
    text, tspan, textPath { fill: transparent !important; stroke: none !important } }`;
  const ABRUPT = "@layer pagelens { *, ::before, ::after, ::placeholder { transition: none !important } }";
  const sheet = new CSSStyleSheet();
  const size = () => [innerWidth, innerHeight, devicePixelRatio].join();
  const state = { changes: 0, changed: performance.now(), acted: 0, size: size() };
  const overlays = new Set();
  const stilled = [];

  // A form's controls replace its properties by their names: <input name=scrollTop>. So whatever
  // may be a form is read as dom(element).scrollTop. The result is not itself a node.
  const UNMASKED = {
    get(form, name) {
      const value = Reflect.get(HTMLFormElement.prototype, name, form);
      return typeof value === "function" ? value.bind(form) : value;
    },
  };
  const dom = (node) => (node instanceof HTMLFormElement ? new Proxy(node, UNMASKED) : node);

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
        const { shadowRoot } = dom(element);
        if (shadowRoot) {
          roots.push(shadowRoot);
          observer.observe(shadowRoot, OBSERVED);
        }
      }
  }

  // In a sandbox or an MHTML file, not even our own timers call back.
  const runsScripts = () =>
    !matchMedia("(scripting: none)").matches && !document.contentType.startsWith("multipart/");
  const isScripted = () =>
    document.querySelector('script:not([type*="json"], [type*="template"]), [onload]') !== null && runsScripts();
  // An animation overrides styles without touching the document.
  const hold = (element, style) => dom(element).animate([style, style], { fill: "forwards" });

  function finishAnimations() {
    for (const animation of document.getAnimations())
      if (animation.playState === "running" && Number.isFinite(animation.effect?.getComputedTiming().endTime))
        animation.finish();
  }

  // Text that blinks or runs by for ever can be read, whichever moment the capture falls in.
  function stillText() {
    for (const { effect, playState } of document.getAnimations()) {
      const isEndless = playState === "running" && effect?.getTiming().iterations === Infinity;
      if (!isEndless || effect.pseudoElement || !dom(effect.target)?.textContent.trim()) continue;
      stilled.push([effect, effect.target]);
      effect.target = null;
    }
  }

  // Chromium gives no boxes to content-visibility:auto content while it is off screen.
  function layOutEverything() {
    const rendered = [];
    for (const element of elements()) {
      if (!dom(element).checkVisibility()) continue;
      if (getComputedStyle(element).contentVisibility === "auto")
        hold(element, { contentVisibility: "visible" });
      rendered.push(element);
    }
    return rendered;
  }

  // What Chromium's snapshot leaves out about an element: see `Extra` in core/page/capture.py.
  function extraOf(element) {
    const { scrollLeft, scrollTop, localName } = dom(element);
    let extra;
    if ((scrollTop || scrollLeft) && element !== document.scrollingElement)
      extra = { scroll: [scrollLeft, scrollTop] };
    if (localName === "dialog" && element.matches(":modal")) {
      const style = getComputedStyle(element, "::backdrop");
      extra = { ...extra, backdrop: [style.backgroundColor, style.backdropFilter] };
    }
    if (dom(element).hasAttribute("placeholder") && dom(element).matches(":placeholder-shown")) {
      const style = getComputedStyle(element, "::placeholder");
      const isGone = style.opacity < 0.05 || style.visibility !== "visible";
      extra = { ...extra, ink: isGone ? "rgba(0, 0, 0, 0)" : style.webkitTextFillColor };
    }
    return extra;
  }

  const stylesFirstLines = (rules) =>
    [...rules].some((rule) => rule.selectorText?.includes(":first-line") || (rule.cssRules?.length && stylesFirstLines(rule.cssRules)));

  function hasFirstLineStyles() {
    return [...document.styleSheets].some((one) => {
      try {
        return stylesFirstLines(one.cssRules);
      } catch {
        return false; // it is of another origin
      }
    });
  }

  // As `extraOf`, for what is too rare to ask about unless the page's text is wanted.
  function rareExtraOf(element, firstLines) {
    const style = getComputedStyle(element);
    let extra;
    if (style.outlineStyle !== "none" && parseFloat(style.outlineWidth) >= 12)
      extra = { outline: parseFloat(style.outlineWidth) + parseFloat(style.outlineOffset) };
    if (style.columns !== "auto" && style.columns !== "auto auto") {
      const gap = parseFloat(style.columnGap.endsWith("px") ? style.columnGap : style.fontSize);
      const room = dom(element).clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight) + gap;
      const fitting = Math.max(1, Math.floor(room / ((parseFloat(style.columnWidth) || 0) + gap)));
      const pitch = room / Math.min(fitting, parseInt(style.columnCount) || fitting);
      if (pitch > 0 && style.writingMode === "horizontal-tb")
        extra = { ...extra, column_pitch: style.direction === "rtl" ? -pitch : pitch };
    }
    const ink = firstLines && getComputedStyle(element, "::first-line").webkitTextFillColor;
    return ink && ink !== style.webkitTextFillColor ? { ...extra, first_line_ink: ink } : extra;
  }

  // A reader who scrolls gets to see these. Loading starts as soon as the attribute changes.
  const woken = new WeakSet();
  const waking = new Set();
  function wakeLazyFrames() {
    for (const frame of document.querySelectorAll("iframe[loading=lazy i][src]")) {
      if (woken.has(frame) || !frame.checkVisibility() || frame.contentDocument?.URL !== "about:blank") continue;
      woken.add(frame);
      const given = frame.getAttribute("loading");
      for (const value of ["eager", given]) frame.setAttribute("loading", value);
      if (!runsScripts()) continue;
      waking.add(frame);
      setTimeout(() => waking.delete(frame), 100); // by then its request is known, and awaited
    }
  }

  // The delays of those that are pending, as timers.js tells them.
  function askForTimers(patience) {
    let delays = "";
    const hear = ({ detail }) => (delays = String(detail));
    addEventListener("pagelens-delays", hear);
    dispatchEvent(new CustomEvent("pagelens-timers", { detail: { patience, since: state.acted } }));
    removeEventListener("pagelens-delays", hear);
    return (delays.match(/\d{1,9}/g) ?? []).map(Number);
  }

  // Once the next frame has been drawn.
  function nextFrame() {
    if (!runsScripts()) return document.documentElement.animate(null, 20).finished.catch(Object);
    return new Promise((done) => (requestAnimationFrame(() => setTimeout(done)), setTimeout(done, 100)));
  }

  const CLICK = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"];
  const isNode = (thing) => "nodeType" in thing; // the protocol also names pseudo-elements
  const elementOf = (node) => (!isNode(node) ? node.element : node instanceof Element ? node : node.parentElement);

  const wordsOf = (element) => dom(element).textContent.replace(/[\d\s]+/g, "").slice(0, 200);

  // Whether a box that imitates scrolling has moved shows only by the next turn of the wheel. Some
  // ignore the first turn in a new direction.
  const wheeled = new WeakMap();
  function turnWheel(box, delta, sideways) {
    const known = wheeled.get(box) ?? wheeled.set(box, { down: [], across: [] }).get(box);
    const looks = sideways ? known.across : known.down;
    const isTaken = (turn) =>
      !box.dispatchEvent(new WheelEvent("wheel", { ...turn, bubbles: true, cancelable: true, composed: true }));
    looks.splice(0, looks.push(`${Math.sign(delta)} ${box.innerHTML}`) - 3);
    if (!sideways) isTaken({ deltaY: delta });
    else if (isTaken({ deltaX: delta })) known.hasTouchpad = true;
    else if (!known.hasTouchpad) isTaken({ deltaY: delta, shiftKey: true });
    return looks.length < 3 || new Set(looks).size > 1;
  }

  // Brings a control into view and gives its middle. It will lead on in this tab, not in a new one.
  function approach(control, block) {
    const element = dom(control);
    element.scrollIntoView({ block, inline: block, behavior: "instant" });
    const leader = dom(element.closest("a[href]") ?? element.form);
    const target = leader?.getAttribute("target") ?? document.querySelector("base[target]")?.target;
    if (target === "_blank") leader?.setAttribute("target", "_self");
    const { x, y, width, height } = element.getClientRects()[0] ?? element.getBoundingClientRect();
    return { clientX: x + width / 2, clientY: y + height / 2 };
  }

  // Should the page shift before the mouse comes, nothing but this element gets the click.
  function guardClick(element) {
    let seen = element; // from outside, a closed shadow tree shows only its host
    for (let root; seen && (root = dom(seen).getRootNode()).mode === "closed"; ) seen = root.host;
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
    state,
    overlays,
    dom,
    elementOf,
    touch,
    hold,
    nextFrame,
    isScripted,
    finishAnimations,
    layOutEverything,

    isInert: () =>
      !(window.length || askForTimers(-1).length) &&
      document.getAnimations().every(({ playState }) => playState !== "running"),

    status(patience, wereSkipped) {
      wakeLazyFrames();
      return {
        url: document.URL,
        type: document.contentType,
        http: performance.getEntriesByType("navigation")[0]?.responseStatus ?? 0,
        stage: waking.size && document.readyState === "complete" ? "interactive" : document.readyState,
        elements: document.getElementsByTagName("*").length,
        scripted: isScripted(),
        redirects: /^\s*[01](\.\d*)?\s*[;,]/.test(
          document.querySelector('meta[http-equiv="refresh" i]')?.content ?? "",
        ),
        timers: askForTimers(patience),
        lacks_pictures: wereSkipped && [...document.images].some((one) => !one.complete && one.loading !== "lazy"),
        quiet: (performance.now() - state.changed) / 1000,
        changes: state.changes,
        born: performance.timeOrigin,
      };
    },

    describe(node) {
      const tags = [];
      for (let at = dom(elementOf(node)); at; at = dom(at.parentElement)) tags.unshift(CSS.escape(at.localName));
      return [tags.join(">"), wordsOf(elementOf(node))];
    },

    findLike(path, words) {
      const all = [...document.querySelectorAll(path)];
      const isUsable = (one) => dom(one).checkVisibility() && !dom(one).matches(":disabled, [aria-disabled=true]");
      const first = all.find((one) => wordsOf(one) === words && isUsable(one));
      return [all.length, first ? [first] : []];
    },

    // Everything that a capture needs besides Chromium's own report.
    prepare() {
      if (state.isInkless) this.drawText(true); // a check that was cut short
      this.conceal?.();
      state.size = size();
      stillText();
      finishAnimations();
      const firstLines = state.isThorough && hasFirstLineStyles();
      const extras = layOutEverything().map((element) => {
        const [usual, rare] = [extraOf(element), state.isThorough && rareExtraOf(element, firstLines)];
        return [element, rare ? { ...usual, ...rare } : usual];
      });
      const known = [...extras.filter(([, extra]) => extra), ...[...overlays].map((o) => [o, { ours: true }])];
      const facts = [document.URL, performance.timeOrigin, devicePixelRatio, stilled.length, !!state.isUnswept, known.map(([, extra]) => extra)];
      return [JSON.stringify(facts), known.map(([element]) => element)];
    },

    resume() {
      for (const [effect, target] of stilled.splice(0)) effect.target = target;
    },

    drawText(drawn) {
      const roots = [document, ...[...elements()].map((element) => dom(element).shadowRoot)].filter(Boolean);
      const others = (root) => root.adoptedStyleSheets.filter((one) => one !== sheet);
      state.isInkless = !drawn;
      sheet.replaceSync(drawn ? ABRUPT : ABRUPT + INKLESS);
      for (const root of roots) root.adoptedStyleSheets = [...others(root), sheet];
      finishAnimations(); // this also computes the styles, while nothing can fade in
      if (drawn) for (const root of roots) root.adoptedStyleSheets = others(root);
    },

    // The characters of the document's text, shown or not, without white space.
    countText() {
      let count = 0;
      for (const parent of elements())
        if (!dom(parent).matches("script, style, noscript"))
          for (const child of dom(parent).childNodes)
            if (child instanceof Text) count += child.data.replace(/\s+/g, "").length;
      return count;
    },

    // It may be of another frame, where `instanceof` fails.
    owns: (node) =>
      node === document || Reflect.get(Node.prototype, "ownerDocument", isNode(node) ? node : node.element) === document,

    act() {
      state.acted = state.changed = performance.now();
    },

    // The point of this frame at which the mouse would hit the node, if any.
    aim(node, block) {
      const element = elementOf(node);
      if (element instanceof HTMLOptionElement || !runsScripts()) return null;
      const { clientX: x, clientY: y } = approach(element, block);
      const hit = dom(element).getRootNode().elementFromPoint(x, y);
      return dom(element).contains(hit) ? { x, y, framed: window !== top } : null;
    },

    // Whether a click on `hit` is one on the node.
    holds(node, hit) {
      for (let at = elementOf(hit); at; at = dom(at).assignedSlot ?? dom(at).parentElement ?? dom(at).getRootNode().host)
        if (at === elementOf(node)) return true;
      return false;
    },

    // Without a node, nothing in this frame gets the click.
    guard: (node) => guardClick(node && elementOf(node)),

    unguard: () => state.guard?.abort(),

    clickIfMissed(node) {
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
        dom(element).dispatchEvent(new (type[0] === "m" ? MouseEvent : PointerEvent)(type, details));
    },

    select(field) {
      approach(field, "nearest");
      field.focus();
      field.select();
    },

    scroll(node, screens, sideways) {
      const isPage = node === document || (node === document.body && node.scrollHeight <= node.clientHeight);
      const element = isPage ? document.scrollingElement : node;
      const box = dom(element);
      const [left, top] = [box.scrollLeft, box.scrollTop];
      const onward = getComputedStyle(element).direction === "rtl" ? -screens : screens;
      const step = sideways
        ? { left: onward * Math.min(box.clientWidth, innerWidth) }
        : { top: screens * Math.min(box.clientHeight, innerHeight) };
      const isImitated = !isPage && ["hidden", "clip"].includes(getComputedStyle(element)[sideways ? "overflowX" : "overflowY"]);
      if (isImitated) return turnWheel(box, step.left ?? step.top, sideways);
      box.scrollBy({ ...step, behavior: "instant" });
      return Math.abs(box.scrollLeft - left) + Math.abs(box.scrollTop - top) >= 1;
    },

    // For a box in a closed shadow tree, which `layOutEverything` does not reach.
    layOut(node) {
      hold(node, { contentVisibility: "visible" });
      touch();
    },

    scrollBy(node, left, top) {
      dom(node === document ? document.scrollingElement : node).scrollBy({ left, top, behavior: "instant" });
    },

    show(node) {
      let element = dom(elementOf(node));
      while (element && !element.getClientRects().length) {
        const first = dom(element.firstElementChild);
        element = first?.getClientRects().length ? first : dom(element.parentElement);
      }
      const box = element?.getBoundingClientRect();
      if (!box) return;
      const block = box.top >= 0 && box.bottom <= innerHeight ? "nearest" : box.height < innerHeight ? "center" : "start";
      element.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    },
  };
})();
