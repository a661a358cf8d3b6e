// A page's fields, buttons and links as a person tells them apart: see core/page/controls.py.
// They are described here and not from a snapshot, since a recorded click may end its page.
pagelens.listControls ?? (() => {
  const { dom } = pagelens;
  const ROLES = {
    searchbox: "field", textbox: "field", combobox: "dropdown", option: "option", link: "link",
    checkbox: "checkbox", switch: "checkbox", menuitemcheckbox: "checkbox", radio: "radio",
    menuitemradio: "radio", button: "button", tab: "button", menuitem: "button",
  };
  const TYPES = { checkbox: "checkbox", radio: "radio", submit: "button", button: "button", image: "button", reset: "button" };
  const TAGS = { select: "dropdown", option: "option", textarea: "field", button: "button", summary: "button" };
  const SECRET = /passw(or)?d|passphrase|passcode|one-time-code|\bcc-|\b(pwd|pin|otp|cvv|cvc)\b/i;
  const LANDMARKS = { banner: "header", navigation: "nav", complementary: "aside", contentinfo: "footer" };
  const PICKERS = ["date", "datetime-local", "month", "week", "time", "range", "color"];
  const secrets = new WeakSet(); // also once "show password" has made one a text field

  const attribute = (element, name) => dom(element).getAttribute(name) ?? "";
  const attributes = (element, ...names) => names.map((name) => attribute(element, name)).join(" ");
  const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim().slice(0, 120).toWellFormed();
  const parentOf = (node) => dom(node).parentElement ?? dom(node).getRootNode().host;
  const isDrawn = (element) =>
    dom(element).checkVisibility({ visibilityProperty: true }) && dom(element).getBoundingClientRect().width > 0;
  const submits = (element) => ["submit", "image"].includes(element.type) && Boolean(element.form);

  function* ancestors(element) {
    while ((element = parentOf(element))) yield element;
  }

  function* elements() {
    for (const roots = [document]; roots.length; )
      for (const element of roots.pop().querySelectorAll("*")) {
        yield element;
        if (dom(element).shadowRoot) roots.push(dom(element).shadowRoot);
      }
  }

  function isSecret(element) {
    if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return false;
    if (element.type in TYPES) return false;
    const isMasked = getComputedStyle(element).webkitTextSecurity !== "none";
    if (isMasked || SECRET.test(attributes(element, "type", "autocomplete", "name", "id"))) secrets.add(element);
    return secrets.has(element);
  }

  function roleOf(element, mayBeItem = true) {
    if (element instanceof HTMLInputElement) {
      if (["hidden", "file"].includes(element.type)) return "";
      return TYPES[element.type] ?? (element.readOnly && element.role === "combobox" ? "dropdown" : "field");
    }
    if (element instanceof HTMLFormElement) return "";
    if (element.ariaHasPopup === "listbox") return "dropdown";
    const role = ROLES[element.role] ?? TAGS[element.localName];
    if (role || element.matches("a[href]")) return role ?? "link";
    if (!mayBeItem) return "";
    const points = (one) => one && getComputedStyle(one).cursor === "pointer";
    return element.hasAttribute("onclick") || (points(element) && !points(parentOf(element))) ? "item" : "";
  }

  // Without what is in fields, which changes as they are used.
  function wordsIn(node, without) {
    if (node instanceof Text) return node.data;
    if (node === without || !(node instanceof Element) || dom(node).matches("select, textarea, script, style")) return "";
    const children = node instanceof HTMLSlotElement ? node.assignedNodes({ flatten: true }) : dom(node).childNodes;
    return [...children].map((child) => wordsIn(child, without)).join("");
  }

  function wordsBefore(element) {
    for (const at of [element, ...ancestors(element)].slice(0, 3))
      for (let node = dom(at).previousSibling; node; node = dom(node).previousSibling) {
        if (node instanceof Element && (roleOf(node) || dom(node).querySelector("input, select, button, a"))) return "";
        const words = tidy(wordsIn(node));
        if (words) return words.length <= 40 ? words : "";
      }
    return "";
  }

  function labelOf(element, role) {
    const named = attribute(element, "aria-labelledby").split(" ").map((id) => element.getRootNode().getElementById(id));
    const holdsValue = role === "field" || role === "dropdown";
    const ways = [
      () => named.map((one) => (one && one !== element ? wordsIn(one) : "")).join(" "),
      () => element.ariaLabel,
      () => element.labels?.[0] && wordsIn(element.labels[0], element),
      () => (holdsValue ? attribute(element, "placeholder") : element instanceof HTMLInputElement ? "" : wordsIn(element)),
      () => role === "button" && element instanceof HTMLInputElement && (element.alt || element.value),
      () => element.title,
      () => (holdsValue ? element.labels?.[0] : element)?.querySelector("[alt]")?.getAttribute("alt"),
      () => element.matches("[type=checkbox], [type=radio]") && element.nextSibling && wordsIn(element.nextSibling),
      () => holdsValue && wordsBefore(element),
    ];
    return ways.values().map((way) => tidy(way() || "").replace(/\s*[:：]$/, "")).find(Boolean) ?? "";
  }

  function nameOf(element, role) {
    if (role === "link" && element.href) return element.pathname + element.search + element.hash;
    const name = attribute(element, "name");
    if (name && ["checkbox", "radio"].includes(role)) return `${name}=${element.value}`;
    return name || attribute(element, "data-testid") || element.id;
  }

  // The caches last for one listing, in which they keep the time linear.
  function makeDescriber() {
    const [paths, words, forms] = [new Map(), new Map(), new Map()];

    function pathOf(element) {
      if (!paths.has(element)) {
        const [parent, counts] = [parentOf(element), {}];
        const above = parent ? `${pathOf(parent)}/` : "";
        for (const sibling of dom(dom(element).parentNode).children) {
          const tag = dom(sibling).localName;
          paths.set(sibling, `${above}${tag}${(counts[tag] = (counts[tag] ?? 0) + 1)}`);
        }
      }
      return paths.get(element);
    }

    function besideOf(element) {
      const own = tidy(wordsIn(element));
      for (const up of ancestors(element).take(5)) {
        if (!words.has(up)) words.set(up, tidy(wordsIn(up)));
        if (words.get(up) !== own) return words.get(up).slice(0, 60).toWellFormed();
      }
      return "";
    }

    function formOf(form) {
      if (!forms.has(form)) {
        const all = [...dom(form).getRootNode().querySelectorAll("button, input, textarea")];
        const parts = all.filter((one) => one.form === form);
        const button = parts.find(submits);
        forms.set(form, {
          method: button?.getAttribute("formmethod")?.toLowerCase() ?? dom(form).method,
          action: button?.hasAttribute("formaction") ? button.formAction : dom(form).action,
          names: attributes(form, "id", "name", "role"),
          button: button ? labelOf(button, "button") : null,
          takes_more: parts.some((one) => isSecret(one) || one.matches("textarea, [type=file]")),
        });
      }
      return forms.get(form);
    }

    function nextButton(field) {
      for (const up of ancestors(field).take(4)) {
        const follows = (one) => field.compareDocumentPosition(one) === Node.DOCUMENT_POSITION_FOLLOWING;
        const isClear = (one) => one.type === "reset" || /clear|reset|^[×✕x]$/i.test(labelOf(one, "button"));
        const buttons = dom(up).querySelectorAll("button, input, [role=button]").values();
        const button = buttons.find((one) => roleOf(one) === "button" && follows(one) && isDrawn(one) && !isClear(one));
        if (button) return pathOf(button);
      }
      return "";
    }

    function landmarkOf(element) {
      const name = LANDMARKS[attribute(element, "role")] ?? (attribute(element, "role") || dom(element).localName);
      return ["search", "main", "dialog", "tbody", "thead", "tfoot", "row", ...Object.values(LANDMARKS)].includes(name) ? [name] : [];
    }

    return (element, role) => {
      const select = role === "option" && element.closest("select");
      const icons = role === "field" ? [] : [element, ...element.querySelectorAll("i, svg, use, img, span")].slice(0, 5);
      return {
        target: { role, label: labelOf(element, role), name: nameOf(element, role), beside: besideOf(element), path: pathOf(element) },
        is_shown: [select || element, ...(element.labels ?? [])].some(isDrawn),
        is_enabled: !element.matches(":disabled, [aria-disabled=true]") && !(role === "field" && element.readOnly),
        is_on: Boolean(element.checked || element.selected) || element.matches("[aria-checked=true], [aria-selected=true]"),
        value: String(element.value ?? "").toWellFormed(),
        owner: select ? pathOf(select) : "",
        type: element.role ?? (element instanceof HTMLInputElement ? element.type : element.localName),
        hints: [attributes(element, "id", "placeholder", "title"), ...icons.map((one) => attributes(one, "class"))].join(" "),
        is_sent: role === "field" ? Boolean(element.form && element.name) : submits(element),
        regions: [...ancestors(element)].flatMap(landmarkOf),
        form: element.form ? formOf(element.form) : null,
        next_button: role === "field" || role === "dropdown" ? nextButton(element) : "",
      };
    };
  }

  const findControls = (roles) =>
    [...elements()].map((one) => [one, roleOf(one, roles.includes("item"))]).filter(([one, role]) => roles.includes(role) && !isSecret(one));

  Object.assign(pagelens, {
    ancestors,
    isDrawn,
    isSecret,
    roleOf,

    listControls(roles) {
      const [found, describe] = [findControls(roles), makeDescriber()];
      return [JSON.stringify(found.map((pair) => describe(...pair))), found.map(([element]) => element)];
    },

    // The text around a control is part of its description only if its label will not do.
    targetOf(element, role) {
      const { target } = makeDescriber()(element, role);
      const isNamesake = ([other]) => other !== element && isDrawn(other) && labelOf(other, role) === target.label;
      return findControls([role]).some(isNamesake) ? target : { ...target, beside: "" };
    },

    // Whether keys will reach the field. They do not in a date picker, or behind a modal dialog.
    takeKeys(field) {
      field.scrollIntoView({ block: "nearest", behavior: "instant" });
      field.focus();
      field.select ? field.select() : getSelection().selectAllChildren(field);
      if (field.form && dom(field.form).target === "_blank") dom(field.form).setAttribute("target", "_self");
      return field.getRootNode().activeElement === field && !PICKERS.includes(field.type);
    },

    fill(field, text) {
      field.value = text;
      for (const type of ["input", "keyup", "change"]) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    },

    readField: (field) => field.value ?? field.innerText,
  });
})();
