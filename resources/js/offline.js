// WebRTC bypasses the request interceptor, so a saved page that must stay offline loses it.
if (new URL(document.baseURI).protocol === "file:" || origin === "null" || origin === "file://") {
  delete window.RTCPeerConnection;
  delete window.webkitRTCPeerConnection;
  delete window.WebTransport;
}
