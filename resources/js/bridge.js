// Runs in the hidden DevTools page in place of its front end, and relays the protocol to Python
// through the console. Of the events, only the few that Python listens to cross over.
(() => {
  const wanted = /^\{(?:"id"|"method":"(?:Fetch\.\w+|Page\.(?:load|domContent)EventFired|Page\.(?:windowOpen|frame(?:At|De)tached|frameNavigated)|Inspector\.\w+|Runtime\.bindingCalled)")/;
  const network = /^\{"method":"Network\.(requestWillBeSent|responseReceived(?:ExtraInfo)?|dataReceived|loadingF\w+)","params":\{"requestId":"([^"]+)/;
  const followed = new Set(); // requests that may change the page: not pictures, fonts or media
  let chunks = [];
  let missing = 0;
  function relay(message) {
    const [, event, request] = network.exec(message) ?? [];
    if (event === "requestWillBeSent" && /"type":"(Document|XHR|Fetch|Script|Stylesheet)"/.test(message))
      followed.add(request);
    const isWanted = event === "responseReceivedExtraInfo" ? /"set-cookie":/i.test(message) : followed.has(request);
    if (event ? isWanted : wanted.test(message)) console.log(message);
    if (event?.startsWith("loadingF")) followed.delete(request);
  }
  globalThis.DevToolsAPI = {
    embedderMessageAck() {},
    dispatchMessage: (message) =>
      relay(typeof message === "string" ? message : JSON.stringify(message)),
    dispatchMessageChunk(chunk, total) {
      if (total) [chunks, missing] = [[], total];
      chunks.push(chunk);
      missing -= chunk.length;
      if (missing <= 0) relay(chunks.splice(0).join(""));
    },
  };
  globalThis.send = (message) =>
    DevToolsHost.sendMessageToEmbedder(
      JSON.stringify({ id: 0, method: "dispatchProtocolMessage", params: [JSON.stringify(message)] }),
    );
})();
