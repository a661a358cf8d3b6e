// Forces a hidden element into view, and puts everything back afterwards.
pagelens.reveal ??= (() => {
  const { dom } = pagelens;
  const undo = [];

  function force(node, style) {
    const element = dom(node);
    if (!element.style) return;
    const before = element.getAttribute("style") === null ? null : element.style.cssText;
    undo.push(() => (before === null ? element.removeAttribute("style") : (element.style.cssText = before)));
    for (const [name, value] of Object.entries(style)) element.style.setProperty(name, value, "important");
  }

  function open(element) {
    if (dom(element).localName === "details" && !element.open) {
      element.open = true;
      undo.push(() => (element.open = false));
    }
    const now = getComputedStyle(element);
    if (now.display === "none") force(element, { display: "block" });
    if (now.visibility !== "visible") force(element, { visibility: "visible" });
    if (now.contentVisibility === "hidden") force(element, { "content-visibility": "visible" });
    if (now.opacity < 0.5) force(element, { opacity: 1 });
  }

  const UNCONSTRAINED = {
    clip: "auto", "clip-path": "none", mask: "none", filter: "none", overflow: "visible",
    transform: "none", translate: "none", scale: "none", rotate: "none", contain: "none",
    position: "relative", inset: "auto", margin: 0, "text-indent": 0, "white-space": "normal",
    width: "auto", height: "auto", "max-width": "none", "max-height": "none",
    "-webkit-line-clamp": "none", "backface-visibility": "visible", "mix-blend-mode": "normal",
  };
  const HIGHLIGHTED = {
    color: "#111", "-webkit-text-fill-color": "#111", fill: "#111", background: "#ffe9a8",
    outline: "2px solid #d55e00", "z-index": 2147483647,
  };

  pagelens.conceal = () => undo.splice(0).reverse().forEach((step) => step());

  // `role` is "hidden" for what is to be seen, "cause" for what holds it back, or "cover".
  return (node, role) => {
    const element = pagelens.elementOf(node) ?? document.body;
    if (role === "cover") return force(element, { opacity: 0.15 });
    for (let outer = element; outer; outer = dom(outer).assignedSlot ?? dom(outer).parentElement ?? dom(outer).getRootNode().host)
      open(outer);
    if (role === "cause") return force(element, UNCONSTRAINED);
    const isTiny = parseFloat(getComputedStyle(element).fontSize) < 8;
    force(element, { ...HIGHLIGHTED, ...(isTiny && { "font-size": "16px", "line-height": "normal" }) });
    pagelens.show(element);
  };
})();
