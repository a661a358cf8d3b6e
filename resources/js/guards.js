// These bypass the request interceptor, so a saved page does not get them.
if (new URL(document.baseURI).protocol === "file:" || origin === "null" || origin === "file://") {
  delete window.RTCPeerConnection;
  delete window.webkitRTCPeerConnection;
  delete window.WebTransport;
  delete window.SharedWorker;
}
// No page may ask "Leave this page?": Qt presents that as a confirm(), and those are all declined.
addEventListener("beforeunload", (event) => event.stopImmediatePropagation(), true);
