// These bypass the request interceptor, so a saved page does not get them.
if (new URL(document.baseURI).protocol === "file:" || origin === "null" || origin === "file://") {
  delete window.RTCPeerConnection;
  delete window.webkitRTCPeerConnection;
  delete window.WebTransport;
  delete window.SharedWorker;

  // So does <link rel=preconnect>. Chromium has no switch for it and connects at once, so the word
  // is taken out wherever a script hands over markup or an attribute's value.
  const mute = (pattern, prototype, ...names) => {
    const clean = (value) => {
      const text = String(value);
      return /preconnect/i.test(text) ? text.replace(pattern, "offline") : value;
    };
    for (const name of names) {
      const property = Object.getOwnPropertyDescriptor(prototype, name);
      const part = property.set ? "set" : "value";
      const original = property[part];
      property[part] = function (...values) {
        return Reflect.apply(original, this, values.map(clean));
      };
      Object.defineProperty(prototype, name, property);
    }
  };
  const markup = /(?<=\brel\s*=\s*(?:["']|&quot;)?[\w\s-]{0,60})preconnect/gi;
  const value = new RegExp(`${markup.source}|(?<=^[\\w\\s-]{0,60})preconnect(?!\\S)`, "gi");
  mute(markup, Element.prototype, "innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe");
  mute(markup, ShadowRoot.prototype, "innerHTML", "setHTMLUnsafe");
  mute(markup, Document.prototype, "write", "writeln", "execCommand");
  mute(markup, Document, "parseHTMLUnsafe");
  mute(markup, DOMParser.prototype, "parseFromString");
  mute(markup, Range.prototype, "createContextualFragment");
  mute(markup, HTMLIFrameElement.prototype, "srcdoc");
  mute(value, Element.prototype, "setAttribute", "setAttributeNS");
  mute(value, HTMLLinkElement.prototype, "rel", "relList");
  mute(value, DOMTokenList.prototype, "add", "toggle", "replace", "value");
  mute(value, Attr.prototype, "value");
}
// No page may ask "Leave this page?": Qt presents that as a confirm(), and those are all declined.
addEventListener("beforeunload", (event) => event.stopImmediatePropagation(), true);
