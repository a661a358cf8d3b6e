// Draws marks in the page itself, where they scroll with it to the pixel, in a closed shadow root
// on the top layer. Nothing here takes up room or receives a click.
pagelens.draw ??= (() => {
  const HTML = "http://www.w3.org/1999/xhtml";
  const SVG = "http://www.w3.org/2000/svg";
  const BOXES_PER_PATH = 100; // a path is repainted whole, so small ones scroll faster
  const LOOKS = {
    bright: { "fill-opacity": 0.02, "stroke-width": 2.5 },
    faint: { "fill-opacity": 0, "stroke-width": 1.5, "stroke-opacity": 0.4 },
    fill: { "fill-opacity": 0.24, "stroke-width": 0 },
    dashed: { "fill-opacity": 0.08, "stroke-width": 2, "stroke-dasharray": "6 4" },
    dot: { "fill-opacity": 0.85, "stroke-width": 1.5, stroke: "#fff" },
  };
  const MOST_COVERS = 200;
  const { dom } = pagelens;
  const layers = new Map(); // name -> its groups
  let host, inFlow, pinned;
  let nextSearch = 0;
  let floaters = []; // elements that stay in place while the page scrolls under them

  function make(tag, style, parent, space = HTML) {
    const element = document.createElementNS(space, tag);
    element.style.cssText = style; // a Content-Security-Policy allows this, unlike the attribute
    parent?.append(element);
    return element;
  }

  function mount() {
    if (host?.isConnected) return;
    const still = "position:absolute;left:0;top:0;width:0;height:0;pointer-events:none";
    host = make("div", `all:initial;${still};display:block`.replaceAll(";", "!important;") + "!important");
    const root = host.attachShadow({ mode: "closed" });
    inFlow = make("div", `${still};contain:layout`, root); // so that it never adds scrolling room
    pinned = make("div", still, root);
    root.adoptedStyleSheets = [noBackdrop];
    host.popover = "manual";
    pagelens.overlays.clear();
    pagelens.overlays.add(host);
    document.documentElement.append(host);
    host.showPopover();
  }

  const noBackdrop = new CSSStyleSheet();
  noBackdrop.replaceSync(":host::backdrop { display: none !important }");

  function outline([left, top, right, bottom], look) {
    if (look === "dot") return `M${right - 12} ${top + 7}a5 5 0 1 0 10 0a5 5 0 1 0-10 0z`;
    const pad = look === "fill" ? 1.5 : 0;
    const r = Math.min(4, (right - left) / 2, (bottom - top) / 2);
    const [width, height] = [right - left + 2 * (pad - r), bottom - top + 2 * (pad - r)];
    const corner = (x, y) => `a${r} ${r} 0 0 1 ${x * r} ${y * r}`;
    return (
      `M${left - pad + r} ${top - pad}h${width}${corner(1, 1)}v${height}${corner(-1, 1)}` +
      `h${-width}${corner(-1, -1)}v${-height}${corner(1, -1)}z`
    );
  }

  function paint(content, shapes) {
    const svg = make("svg", "position:absolute;width:1px;height:1px;overflow:visible", content, SVG);
    for (const alike of Map.groupBy(shapes, ([, colour, look]) => colour + look).values()) {
      const [, colour, look] = alike[0];
      for (let start = 0; start < alike.length; start += BOXES_PER_PATH) {
        const d = alike.slice(start, start + BOXES_PER_PATH).map(([box]) => outline(box, look));
        const path = make("path", "", svg, SVG);
        const attributes = { d: d.join(""), fill: colour, stroke: colour, ...LOOKS[look] };
        for (const [name, value] of Object.entries(attributes)) path.setAttribute(name, value);
      }
    }
    for (const [[left, top, right, bottom], colour, look, label] of shapes) {
      if (!label) continue;
      // A wide record's label goes to the right, where it is less likely to hide a heading.
      const above = `top:${top < 24 ? Math.min(bottom, 40) : top - 21}px`;
      let place = left < innerWidth * 0.7 ? `left:${left}px;${above}` : `left:${right}px;${above};translate:-100%`;
      if (look === "dot") place = `left:${right - 16}px;top:${top - 3}px;translate:-100%`;
      if (look === "bright" && right - left > 180)
        place = `left:${right - 8}px;top:${Math.max(top - 13, 0)}px;translate:-100%`;
      const style = `position:absolute;z-index:1;${place};padding:0 8px;border-radius:5px;white-space:nowrap;
        font:600 13px/20px system-ui,sans-serif;color:#fff;background:${colour};direction:ltr`;
      make("div", style, content).textContent = label;
    }
  }

  // A document carries its marks along by itself. Boxes that scroll or stick need following.
  function move({ carrier, scrolls, frame, content }) {
    if (carrier === document) return;
    const { left, top, width, height } = dom(carrier).getBoundingClientRect();
    const [x, y] = frame.parentNode === pinned ? [0, 0] : [scrollX, scrollY];
    frame.style.translate = `${left + x}px ${top + y}px`;
    if (!scrolls) return;
    Object.assign(frame.style, { width: `${width}px`, height: `${height}px`, overflow: "clip" });
    content.style.translate = `${-dom(carrier).scrollLeft}px ${-dom(carrier).scrollTop}px`;
  }

  function isPinned(carrier) {
    for (let outer = carrier; outer instanceof Element; outer = dom(outer).parentElement)
      if (getComputedStyle(outer).position === "fixed") return true;
    return false;
  }

  function floats(element) {
    const { position, top, bottom } = getComputedStyle(element);
    return position === "fixed" || (position === "sticky" && (top !== "auto" || bottom !== "auto"));
  }

  // On a large page this is slow, so layers that are drawn together share one search.
  function listFloaters() {
    const start = performance.now();
    if (start < nextSearch) return;
    floaters = [...document.querySelectorAll("body *")].filter(floats).slice(0, MOST_COVERS);
    nextSearch = start + 20 * (performance.now() - start);
  }

  // The floaters that lie on top, as a sticky header does and a fixed background does not.
  function findCovers() {
    const covers = [];
    for (const element of floaters) {
      const box = dom(element).getBoundingClientRect();
      const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
      const y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
      if (box.height && dom(element).contains(document.elementFromPoint(x, y))) covers.push({ element, box });
    }
    return covers;
  }

  // Marks are on the top layer, so what covers their nodes has to be cut out of them.
  function cutOut({ carrier, frame }, covers) {
    const over = covers.filter(({ element }) => !dom(element).contains(carrier));
    const holes = over.filter((one) => !over.some(({ element }) => dom(element).contains(dom(one.element).parentNode)));
    if (!holes.length) return void (frame.style.clipPath = "");
    const { scrollWidth: width, scrollHeight: height } = document.documentElement;
    const all = new DOMRect(-width, -height, 3 * width, 3 * height);
    const origin = frame.getBoundingClientRect();
    const path = [all, ...holes.map(({ box }) => box)].map(
      (box) => `M${box.x - origin.x} ${box.y - origin.y}h${box.width}v${box.height}h${-box.width}z`,
    );
    frame.style.clipPath = `path(evenodd, "${path.join("")}")`;
  }

  function follow(groups) {
    const covers = groups.length ? findCovers() : [];
    groups.forEach(move);
    groups.forEach((group) => cutOut(group, group.isPointer ? [] : covers));
  }

  const followAll = () => follow([...layers.values()].flat());
  addEventListener("scroll", followAll, { capture: true, passive: true });
  addEventListener("resize", followAll);

  pagelens.showOverlay = (shown) => {
    if (host) inFlow.style.display = pinned.style.display = shown ? "" : "none";
  };

  // Whether any mark of a layer is between two heights of the viewport; null if it has none.
  pagelens.isInSight = (name, from, to) => {
    if (!layers.get(name)?.length) return null;
    if (window !== top) [from, to] = [0, innerHeight];
    return layers.get(name).some(({ content, shapes }) => {
      const { y } = content.getBoundingClientRect();
      return shapes.some(([[, above, , below]]) => y + below > from && y + above < to - 20);
    });
  };

  // Called as draw(carrier, carrier, ..., name, [[scrolls, shapes], ...]).
  return (...carriers) => {
    const [name, contents] = carriers.splice(-2);
    layers.get(name)?.forEach(({ frame }) => frame.remove());
    if (contents.length) mount();
    const isPointer = name === "hover"; // it marks what is on top, and has to be quick
    if (contents.length && !isPointer) listFloaters();
    const groups = contents.map(([scrolls, shapes], index) => {
      const carrier = carriers[index];
      const [parent, position] = isPinned(carrier) ? [pinned, "fixed"] : [inFlow, "absolute"];
      const frame = make("div", `position:${position};left:0;top:0`, parent);
      const content = make("div", "position:absolute;left:0;top:0", frame);
      paint(content, shapes);
      if (dom(carrier).getRootNode() !== document) dom(carrier).addEventListener("scroll", followAll);
      return { carrier, scrolls, frame, content, shapes, isPointer };
    });
    layers.set(name, groups);
    follow(groups);
  };
})();
