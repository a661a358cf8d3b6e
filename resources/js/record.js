// Tells Pagelens what the user does on the page. The page cannot reach `pagelensRecord`, and the
// events that it makes up itself do not count.
(() => {
  const { ancestors, dom, isDrawn, isSecret, roleOf, targetOf } = pagelens;
  const CONSENT = /cookie|consent|gdpr|datenschutz|confidentialit|privacy|privacidad/i;
  pagelens.recording?.abort();
  pagelens.recording = new AbortController();
  let lastEnter = -Infinity;

  // A login is left out whole: replayed without its password, it could lock the account.
  function isOfLogin(element) {
    const isSmall = (up) => dom(up).querySelectorAll("input, select, button, a").length <= 10;
    const around = element.form ?? ancestors(element).take(4).filter(isSmall).toArray().pop();
    const fields = around ? [...dom(around).querySelectorAll("input")] : [];
    const isItsPassword = (one) => isSecret(one) && isDrawn(one) && one.form === (element.form ?? null);
    return isSecret(element) || fields.some(isItsPassword);
  }

  function isOfConsent(element) {
    const floats = (up) => dom(up).matches("dialog, [role$=dialog]") || ["fixed", "sticky"].includes(getComputedStyle(up).position);
    const isBanner = (up) => floats(up) && !dom(up).querySelector("nav, select, input[type=text], input[type=search]");
    const isNamed = (up) => !dom(up).matches("html, body") && /cookie|consent|gdpr/i.test(dom(up).getAttribute("id") ?? "");
    return ancestors(element).some((up) => isNamed(up) || (isBanner(up) && CONSENT.test(dom(up).textContent)));
  }

  function tell(action, element, value = "") {
    const step = isOfLogin(element) ? null : { action, target: targetOf(element, roleOf(element)), value: value.toWellFormed() };
    globalThis.pagelensRecord?.(JSON.stringify(step));
  }

  function on(type, react) {
    const listen = (event) => {
      const path = event.composedPath().filter((node) => node instanceof Element);
      const element = path.find((one) => roleOf(one) && roleOf(one) !== "item") ?? path.find((one) => roleOf(one));
      if (event.isTrusted && element) react(element, roleOf(element), event);
    };
    addEventListener(type, listen, { capture: true, signal: pagelens.recording.signal });
  }

  // Before a "show password" button can change what they are.
  on("pointerdown", () => document.querySelectorAll("input").forEach(isSecret));
  on("focusin", (element) => isSecret(element));

  on("input", (element, role) => {
    if (role === "field") tell("type", element, pagelens.readField(element));
    else if (element instanceof HTMLSelectElement) tell("choose", element, element.selectedOptions[0]?.text ?? "");
    else if (element.matches("[type=checkbox], [type=radio]") && !isOfConsent(element)) tell(element.checked ? "tick" : "untick", element);
  });

  on("keydown", (element, role, event) => {
    if (event.key !== "Enter" || event.isComposing || role !== "field" || element instanceof HTMLTextAreaElement) return;
    lastEnter = event.timeStamp;
    tell("enter", element);
  });

  on("click", (element, role, event) => {
    const isImplied = event.detail === 0 && event.timeStamp - lastEnter < 500; // Enter clicks the form's button
    const isTold = element.matches("select, option, [type=checkbox], [type=radio]") || element.closest("label")?.control?.matches("[type=checkbox], [type=radio]");
    if (role === "field" || isImplied || isTold) return;
    if (role === "checkbox" || role === "radio") tell(role === "checkbox" && element.ariaChecked === "true" ? "untick" : "tick", element);
    else tell(isOfConsent(element) ? "dismiss" : "click", element);
  });
})();
